# shellcheck shell=bash
# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# Reads, applies and exports the patch series.
# shellcheck source=dev-support/libexec/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

PATCHES=$ROOT/patches
PATCH_LEVEL_FILE=org/apache/hadoop/yarn/server/resourcemanager/usage/patch-level.properties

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
    errors=$(git_in "$1" apply "$2" "$patch" 2>&1) || {
      echo "${patch##*/} does not fit:"
      echo "${errors//error: /  }"
      return 1
    }
  done
}

# patch_upstream VERSION DIRECTORY: leaves the upstream files that the series edits, patched.
patch_upstream() {
  local sources=$RM_PATH/src/main/java entries problem
  read_series "$1"
  entries=$(touched_files "${SERIES[@]}" | sed "s:^$sources/::")
  # shellcheck disable=SC2086 # one entry per word
  unpack "$(upstream_file "$1" jar sources)" "$2/$sources" $entries
  problem=$(apply_each "$2" --whitespace=nowarn "${SERIES[@]}") || die "Hadoop $1: $problem"
}

# The release, and a digest that tells two builds of it apart.
patch_level() {
  local release digest
  release=$(sed -n 's:^  <version>\(.*\)</version>$:\1:p' "$ROOT/pom.xml")
  digest=$(cd "$ROOT" && find patches "$RM/src/main" -type f | LC_ALL=C sort |
    xargs cat | git_in "$SCRATCH" hash-object --stdin)
  echo "$release+${digest:0:8}"
}

# write_resources DIRECTORY: our resources, with the generated one.
write_resources() {
  mkdir -p "$1/${PATCH_LEVEL_FILE%/*}"
  [[ ! -d $ROOT/$RM/src/main/resources ]] || cp -R "$ROOT/$RM/src/main/resources/." "$1"
  { grep -m 1 "^# Licensed" "$ROOT/dev-support/libexec/common.sh"; echo "level=$(patch_level)"; } >"$1/$PATCH_LEVEL_FILE"
}

# format_patch TREE COMMIT: mail format, less all that changes when the edit does not.
format_patch() {
  git_in "$1" format-patch --stdout --zero-commit --no-signature --no-stat -U2 -1 "$2" |
    sed -e '/^index [0-9a-f]*\.\.[0-9a-f]*/d'
}

# Prints a patch that adds our own files. Its author and date are those of the series' first patch.
new_files_patch() {
  local tree main first mail
  tree=$(mktemp -d "$SCRATCH/new.XXXXXX")
  main=$tree/$RM_PATH/src/main
  first=$(patch_file "$DEFAULT_VERSION" "$(series_names | sed -n 1p)")
  mail=$(git_in "$tree" mailinfo /dev/null /dev/null <"$first")
  mkdir -p "$main"
  cp -R "$ROOT/$RM/src/main/java" "$main"
  write_resources "$main/resources"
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
