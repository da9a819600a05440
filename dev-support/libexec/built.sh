# shellcheck shell=bash
# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# For scripts that run what the build made.
# shellcheck source=dev-support/libexec/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# patched_jars VERSION: prints their directory.
patched_jars() {
  echo "$ROOT/target/overlay-$1/share/hadoop/yarn"
}

# ensure_built VERSION: builds unless the last build is newer than all that went into it.
ensure_built() {
  local last=$ROOT/target/patches-$1/series
  require_supported "$1"
  if [[ ! -f $last || ! -d $(patched_jars "$1") || ! -f $ROOT/target/work-$1/stock.classpath ]] ||
    [[ -n $(cd "$ROOT" && find pom.xml patches dev-support hadoop-yarn-server-* -name test -prune -o \
      -newer "$last" -print) ]]; then
    echo "Building for Hadoop $1. The first time, Maven downloads Hadoop, which takes minutes."
    quiet_maven -f "$ROOT/pom.xml" package -Dmaven.test.skip "-Dhadoop.version=$1"
  fi
}

# exec_harness VERSION JAVA-ARGUMENT...: becomes a JVM with stock Hadoop and the harness.
exec_harness() {
  local work=$ROOT/target/work-$1
  rm -rf "$SCRATCH"
  CLASSPATH=$work/harness/classes:$(<"$work/stock.classpath") \
    exec "${JAVA_BIN}java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dlog.level=ERROR "${@:2}"
}

# split_options ARGUMENT...: sets the array ARGUMENTS, with --name=value as two words.
split_options() {
  local argument
  ARGUMENTS=()
  for argument in "$@"; do
    case $argument in
      --*=*) ARGUMENTS+=("${argument%%=*}" "${argument#*=}") ;;
      *) ARGUMENTS+=("$argument") ;;
    esac
  done
}

# new_run_directory NAME: prints a new directory under target/, and drops those of ended runs.
new_run_directory() {
  local old
  for old in "$ROOT/target/$1"/*; do
    kill -0 "${old##*/}" 2>/dev/null || rm -rf "$old"
  done
  mkdir -p "$ROOT/target/$1/$$"
  echo "$ROOT/target/$1/$$"
}
