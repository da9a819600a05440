# shellcheck shell=bash
# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# The round trip between patches/ and a scratch git tree that has one commit per patch.

# Outside target/, which `mvn clean` would take with any unsaved work.
edit_tree() {
  echo "$ROOT/.edit/$1"
}

require_committed() {
  [[ ! -d $1/.git/rebase-apply && ! -d $1/.git/rebase-merge ]] ||
    die "$1 is in the middle of git am or git rebase; finish or abort that first"
  [[ -z $(git_in "$1" status --porcelain) ]] ||
    die "$1 has changes that are not committed; commit or discard them first"
}

edit_series() {
  local tree module
  tree=$(edit_tree "$1")
  if [[ -d $tree/.git ]]; then
    require_committed "$tree"
    git_in "$tree" merge-base --is-ancestor HEAD saved ||
      die "$tree has commits that are not in patches/; run 'patches refresh $1' or delete it"
    git_in "$tree" checkout -q -B main upstream
  else
    for module in $DAEMONS; do
      unpack "$(upstream_file "$1" "$module" jar sources)" "$tree/$SERVER/$module/src/main/java"
    done
    commit_all "$tree" "Hadoop $1"
    git_in "$tree" tag upstream
    git_in "$tree" tag saved
  fi
  read_series "$1"
  if ((${#SERIES[@]})) && ! git_in "$tree" am -q --reject --whitespace=nowarn "${SERIES[@]}" \
    >"$SCRATCH/am.log" 2>&1; then
    grep -v -e '^Checking patch' -e cleanly "$SCRATCH/am.log" >&2
    die "in $tree, make the edits of the .rej files, delete those, then" \
      "'git add -A && git am --continue' and 'patches refresh $1'"
  fi
  git_in "$tree" tag -f saved >/dev/null
  echo "Commit or rebase in $tree, then run 'patches refresh $1'."
}

# common_patch_gives TREE COMMIT NAME: whether that version needs no variant of the patch.
common_patch_gives() {
  local index=$SCRATCH/index
  [[ -f $PATCHES/$3 ]] || die "the series has no $3; add new patches on $DEFAULT_VERSION first"
  rm -rf "$index"
  git_in "$SCRATCH" clone -q --shared --no-checkout "$1" "$index"
  git_in "$index" read-tree "$2^"
  git_in "$index" apply --cached "$PATCHES/$3" 2>/dev/null &&
    [[ $(git_in "$index" write-tree) == "$(git_in "$1" rev-parse "$2^{tree}")" ]]
}

refresh_series() {
  local tree commit name names=() fresh=$SCRATCH/fresh target=$PATCHES/$1
  tree=$(edit_tree "$1")
  [[ -d $tree/.git ]] || die "there is no scratch tree; run 'patches edit $1' first"
  require_committed "$tree"
  mkdir "$fresh"
  for commit in $(git_in "$tree" rev-list --reverse upstream..HEAD); do
    name=$(git_in "$tree" log -1 --format=%f "$commit" | tr '[:upper:]' '[:lower:]').patch
    [[ " ${names[*]-} " != *" $name "* ]] || die "two commits would both be $name; reword one"
    names+=("$name")
    if [[ $1 == "$DEFAULT_VERSION" ]] || ! common_patch_gives "$tree" "$commit" "$name"; then
      format_patch "$tree" "$commit" >"$fresh/$name"
    fi
  done
  if [[ $1 == "$DEFAULT_VERSION" ]]; then
    target=$PATCHES
    printf '%s\n' "${names[@]}" >"$PATCHES/series"
  elif [[ $(printf '%s\n' "${names[@]}") != "$(series_names)" ]]; then
    die "the commits of $tree must have the subjects and order of patches/series"
  fi
  mkdir -p "$target"
  rm -f "$target"/*.patch
  cp -R "$fresh/." "$target"
  rmdir "$target" 2>/dev/null || true
  git_in "$tree" tag -f saved >/dev/null
  echo "Refreshed ${#names[@]} patches for Hadoop $1."
}

check_series() {
  local version module patch
  for patch in "$PATCHES"/*.patch "$PATCHES"/*/*.patch; do
    [[ ! -f $patch ]] || grep -qxF "${patch##*/}" <<<"$(series_names)" ||
      die "${patch#"$ROOT"/} is not in patches/series"
  done
  for version in "$@"; do
    for module in $DAEMONS; do
      patch_upstream "$version" "$module" "$SCRATCH/check-$version"
    done
    echo "The series fits Hadoop $version."
  done
}
