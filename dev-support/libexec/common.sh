# shellcheck shell=bash disable=SC2034
# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# What every script needs: paths, versions, errors and upstream's artifacts.
set -euo pipefail
shopt -s inherit_errexit 2>/dev/null || true

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
RM=hadoop-yarn-server-resourcemanager
DAEMONS="$RM hadoop-yarn-server-nodemanager"
COMMON=hadoop-yarn-server-common
# Where those modules are in Hadoop's source tree.
SERVER=hadoop-yarn-project/hadoop-yarn/hadoop-yarn-server
SUPPORTED=$(sed -n 's:.*<hadoop.supported>\(.*\)</hadoop.supported>.*:\1:p' "$ROOT/pom.xml")
DEFAULT_VERSION=${SUPPORTED%% *}
JAVA_BIN=${JAVA_HOME:+$JAVA_HOME/bin/}

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

is_supported() {
  [[ $1 != *" "* && " $SUPPORTED " == *" $1 "* ]]
}

require_supported() {
  is_supported "$1" || die "Hadoop $1 is not supported; use one of: $SUPPORTED"
}

# Runs Maven, and shows its output only if it fails.
quiet_maven() {
  mvn -B "$@" >"$SCRATCH/maven.log" 2>&1 </dev/null || {
    tail -n 60 "$SCRATCH/maven.log" >&2
    die "mvn $* failed"
  }
}

# upstream_file VERSION MODULE TYPE [CLASSIFIER]: prints the path of one of the module's artifacts.
upstream_file() {
  local dir=$ROOT/target/work-$1/upstream
  local file=$dir/$2-$1${4:+-$4}.$3
  [[ -f $file ]] || quiet_maven -N -f "$ROOT/pom.xml" dependency:copy \
    "-Dartifact=org.apache.hadoop:$2:$1:$3${4:+:$4}" "-DoutputDirectory=$dir"
  echo "$file"
}

# unpack JAR DIRECTORY [ENTRY...]
unpack() {
  mkdir -p "$2"
  (cd "$2" && "${JAVA_BIN}jar" xf "$1" "${@:3}" && rm -rf META-INF/MANIFEST.MF)
}

# Git as the series needs it, whatever the user's settings, and blind to any enclosing repository:
# below the top of one, `git apply` skips files in silence.
git_in() {
  local dir
  dir=$(cd "$1" && pwd -P)
  env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE \
    GIT_CEILING_DIRECTORIES="${dir%/*}" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
    git -C "$dir" -c user.name=patches -c user.email=patches@invalid "${@:2}"
}

# commit_all DIRECTORY MESSAGE [COMMIT OPTION...]: makes the directory a git tree of one commit.
commit_all() {
  git_in "$1" init -q -b main
  git_in "$1" add -A
  git_in "$1" commit -q -m "$2" "${@:3}"
}
