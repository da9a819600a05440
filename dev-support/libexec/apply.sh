# shellcheck shell=bash
# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# Applies the series to a user's Hadoop source tree, or takes it out again: all or nothing.

# A module's version is its parent's, and Hadoop's poms name the parent first.
tree_version() {
  local pom=$1/$SERVER/$RM/pom.xml version
  [[ -f $pom ]] || die "$1 is not the root of a Hadoop source tree: it has no $SERVER/$RM/pom.xml"
  version=$(sed -n 's:.*<version>[[:space:]]*\([^<[:space:]]*\).*:\1:p' "$pom" | sed -n 1p)
  [[ -n $version ]] || die "found no <version> in $pom"
  echo "$version"
}

# Whose patches to try on a tree of that version: those of the same release line first.
candidate_versions() {
  local version line
  if is_supported "$1"; then
    echo "$1"
    return
  fi
  line=$(cut -d. -f1,2 <<<"$1")
  for version in $SUPPORTED; do [[ $version != "$line".* ]] || echo "$version"; done
  for version in $SUPPORTED; do [[ $version == "$line".* ]] || echo "$version"; done
}

# rehearse TREE SERIES-DIRECTORY apply|reverse: tries the series on a copy of the files that it
# touches. If all of it fits, leaves the whole change as one diff in $SCRATCH/change.diff.
rehearse() {
  local copy=$SCRATCH/copy file patches=() option=--whitespace=nowarn
  rm -rf "$copy"
  mkdir "$copy"
  while IFS= read -r file; do
    if [[ -f $1/$file ]]; then
      mkdir -p "$copy/${file%/*}"
      cp "$1/$file" "$copy/$file"
    fi
  done < <(touched_files "$2"/*.patch)
  commit_all "$copy" before --allow-empty
  for file in "$2"/*.patch; do
    if [[ $3 == reverse ]]; then
      option=--reverse
      patches=("$file" ${patches[@]+"${patches[@]}"})
    else
      patches+=("$file")
    fi
  done
  apply_each "$copy" "$option" "${patches[@]}" || return 1
  git_in "$copy" add -A
  git_in "$copy" diff --cached --no-renames >"$SCRATCH/change.diff"
}

# change_tree TREE apply|reverse
change_tree() {
  local tree=$1 version candidate series problem first_problem=
  local opposite=reverse finished="Applied the series to" already="is already applied to"
  if [[ $2 == reverse ]]; then
    opposite=apply finished="Reversed the series in" already="is not applied to"
  fi
  version=$(tree_version "$tree")
  is_supported "$version" || echo "Hadoop $version is untested; we test $SUPPORTED. Trying it."
  for candidate in $(candidate_versions "$version"); do
    series=$SCRATCH/series-$candidate
    export_series "$candidate" "$series"
    if problem=$(rehearse "$tree" "$series" "$2"); then
      git_in "$tree" apply --whitespace=nowarn "$SCRATCH/change.diff"
      echo "$finished $tree (Hadoop $version, with the patches for $candidate)."
      return
    elif rehearse "$tree" "$series" "$opposite" >/dev/null; then
      echo "The series $already $tree; nothing changed."
      return
    fi
    first_problem=${first_problem:-$problem}
  done
  local level=$tree/$SERVER/$COMMON/$PATCH_LEVEL_FILE
  if [[ -f $level ]] && ! grep -qxF "level=$(patch_level)" "$level"; then
    die "$tree has patch level $(sed -n 's/^level=//p' "$level"), not $(patch_level); nothing" \
      "changed. Reverse it with the checkout that applied it."
  fi
  die "nothing changed. $first_problem"
}
