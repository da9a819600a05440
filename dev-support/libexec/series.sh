# shellcheck shell=bash
# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# Reads, applies and exports the patch series.
# shellcheck source=dev-support/libexec/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

PATCHES=$ROOT/patches
PATCH_LEVEL_FILE=src/main/resources/org/apache/hadoop/yarn/server/usage/patch-level.properties

series_names() {
  tr -d '\r' <"$PATCHES/series" | sed -e 's/[[:space:]]*\(#.*\)\{0,1\}$//' -e '/^$/d'
}

# patch_file VERSION NAME: the version's variant if there is one, else the common patch.
patch_file() {
  if [[ -f $PATCHES/$1/$2 ]]; then
    echo "$PATCHES/$1/$2"
  elif [[ -f $PATCHES/$2 ]]; then
    echo "$PATCHES/$2"
  else
    die "patches/series lists $2, which does not exist"
  fi
}

# read_series VERSION: sets the array SERIES to that version's patch files, in order.
read_series() {
  local name
  SERIES=()
  for name in $(series_names); do
    SERIES+=("$(patch_file "$1" "$name")")
  done
}

# touched_files PATCH...
touched_files() {
  sed -n 's:^diff --git a/.* b/::p' "$@" </dev/null | sort -u
}

# apply_each DIRECTORY OPTION PATCH...: stops at the first patch that does not fit, and names it.
apply_each() {
  local patch errors
  for patch in "${@:3}"; do
    errors=$(git_in "$1" apply --whitespace=nowarn "$2" "$patch" 2>&1) || {
      echo "${patch##*/} does not fit:"
      echo "${errors//error: /  }"
      return 1
    }
  done
}

# patch_upstream VERSION MODULE TREE: leaves the module's files that the series edits, patched.
patch_upstream() {
  local sources=$SERVER/$2/src/main/java entries problem
  read_series "$1"
  mkdir -p "$3/$sources"
  entries=$(touched_files "${SERIES[@]}" | sed -n "s:^$sources/::p")
  [[ -n $entries ]] || return 0
  # shellcheck disable=SC2086 # one entry per word
  unpack "$(upstream_file "$1" "$2" jar sources)" "$3/$sources" $entries
  problem=$(apply_each "$3" "--include=$sources/*" "${SERIES[@]}") || die "Hadoop $1: $problem"
}

# The release, and a digest that tells two builds of it apart.
patch_level() {
  local release digest
  release=$(sed -n 's:^  <version>\(.*\)</version>$:\1:p' "$ROOT/pom.xml")
  digest=$(cd "$ROOT" && find patches hadoop-yarn-server-*/src/main -type f | LC_ALL=C sort |
    xargs cat | git_in "$SCRATCH" hash-object --stdin)
  echo "$release+${digest:0:8}"
}

# write_resources MODULE TREE: our resources, with the generated one.
write_resources() {
  local ours=$ROOT/$1/src/main/resources module=$2/$SERVER/$1
  mkdir -p "$module/src/main/resources"
  [[ ! -d $ours ]] || cp -R "$ours" "$module/src/main"
  [[ $1 == "$COMMON" ]] || return 0
  mkdir -p "$module/${PATCH_LEVEL_FILE%/*}"
  grep -m 1 "^# Licensed" "$ROOT/dev-support/libexec/common.sh" >"$module/$PATCH_LEVEL_FILE"
  echo "level=$(patch_level)" >>"$module/$PATCH_LEVEL_FILE"
}

# format_patch TREE COMMIT: mail format, less all that changes when the edit does not.
format_patch() {
  git_in "$1" format-patch --stdout --zero-commit --no-signature --no-stat -U2 -1 "$2" |
    sed -e '/^index [0-9a-f]*\.\.[0-9a-f]*/d'
}

# Prints a patch that adds our own files. Its author and date are those of the series' first patch.
new_files_patch() {
  local tree module first mail
  tree=$(mktemp -d "$SCRATCH/new.XXXXXX")
  first=$(patch_file "$DEFAULT_VERSION" "$(series_names | sed -n 1p)")
  mail=$(git_in "$tree" mailinfo /dev/null /dev/null <"$first")
  for module in $COMMON $DAEMONS; do
    write_resources "$module" "$tree"
    cp -R "$ROOT/$module/src/main/java" "$tree/$SERVER/$module/src/main"
  done
  commit_all "$tree" "Add the queue usage classes

New files only. The patches that follow call them from upstream's code." \
    --author="$(sed -n 's/^Author: //p' <<<"$mail") <$(sed -n 's/^Email: //p' <<<"$mail")>" \
    --date="$(sed -n 's/^Date: //p' <<<"$mail")"
  format_patch "$tree" HEAD
}

# export_series VERSION DIRECTORY: numbered patches for `git am`, our own files included.
export_series() {
  local patch number=1
  read_series "$1"
  mkdir -p "$2"
  new_files_patch >"$2/0001-add-the-queue-usage-classes.patch"
  for patch in "${SERIES[@]}"; do
    number=$((number + 1))
    cp "$patch" "$2/$(printf %04d "$number")-${patch##*/}"
  done
  (cd "$2" && printf '%s\n' *.patch >series)
}
