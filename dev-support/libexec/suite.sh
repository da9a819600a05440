# shellcheck shell=bash disable=SC2154 # bin/upstream sets the version
# Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0
# Upstream's own tests, on the patched jar and on stock. Surefire's reports are the only state.

OPENS=--add-opens=java.base/java.lang=ALL-UNNAMED

# test_classes PATTERN...: prints the full names of those that match, less any abstract ones.
test_classes() {
  local jar pattern
  jar=$(upstream_file "$version" "$RM" jar tests)
  "${JAVA_BIN}jar" tf "$jar" | grep '/Test[^/$]*\.class$' | sed 's/.class$//' | tr / . |
    xargs "${JAVA_BIN}javap" -cp "$jar" |
    sed -n 's/^\(public \)\?\(final \)\?class \([^ <]*\).*/\3/p' >"$SCRATCH/classes"
  for pattern in "$@"; do
    grep "\.${pattern//\*/[^.]*}\$" "$SCRATCH/classes" ||
      die "Hadoop $version has no test class $pattern"
  done | sort -u
}

# run_shard NUMBER JAR REPORTS CLASS...: tests write to their module, so each shard has its own.
run_shard() {
  local tree=$SUITE/shard-$1 IFS=,
  rm -rf "$tree"
  lay_out "$tree" "$RM"
  ln -s "$3" "$MODULE/target/surefire-reports"
  unpack "$2" "$MODULE/target/classes"
  # The tests jar has the classes, but only the sources jar has all the settings.
  unpack "$TEST_SOURCES" "$MODULE/target/test-classes"
  unpack "$(upstream_file "$version" "$RM" jar tests)" "$MODULE/target/test-classes"
  cp -R "$MODULE/target/test-classes" "$MODULE/src/test/resources"
  # The reports say what failed. Some tests race with their own threads, hence the rerun.
  REAL_JAVA_HOME=${JAVA_HOME-} JAVA_LAUNCHER=$ROOT/dev-support/libexec/as-nobody \
    JAVA_TOOL_OPTIONS="-XX:+UseSerialGC -XX:TieredStopAtLevel=1 $OPENS" \
    mvn -B -f "$MODULE/pom.xml" surefire:test "-Dtest=${*:4}" -Dsurefire.rerunFailingTestsCount=1 \
    -Dsurefire.fork.timeout=1800 -Pquiet-surefire \
    "-Djvm=$ROOT/dev-support/libexec/loopback-only/bin/java" 2>&1 |
    tee "$tree/maven.log" | grep --line-buffered 'Tests run:.* in ' || true
}

# run_missing SHARDS JAR REPORTS CLASS...: runs those that have no report yet.
run_missing() {
  local class shard count=0 lists=()
  mkdir -p "$3"
  for class in "${@:4}"; do
    [[ -f $3/TEST-$class.xml ]] || lists[count++ % $1]+=" $class"
  done
  for shard in "${!lists[@]}"; do
    # shellcheck disable=SC2086 # a list
    run_shard "$shard" "$2" "$3" ${lists[shard]} &
  done
  wait
}

# outcomes REPORTS CLASS...: prints "passed", "failed" or "skipped", and Class#method, for each test.
outcomes() {
  local class
  for class in "${@:2}"; do
    [[ ! -f $1/TEST-$class.xml ]] || awk -F'"' -v class="${class##*.}" '
      /^  <testcase / { name = $2; sub(/[({][^[]*/, "", name); outcome = "passed" }
      /^    <(failure|error)[ >\/]/ { outcome = "failed" }
      /^    <skipped/ { outcome = "skipped" }
      /^  <testcase .*\/>$/ || /^  <\/testcase>/ { print outcome, class "#" name }
    ' "$1/TEST-$class.xml"
  done
}

# doubtful REPORTS CLASS...: prints those with a failure, or with no report, as after a crash.
doubtful() {
  local class
  for class in "${@:2}"; do
    [[ -f $1/TEST-$class.xml && $(outcomes "$1" "$class") != *"failed "* ]] || echo "$class"
  done
}

# Of outcomes, prints the tests that passed.
passed() {
  sed -n 's/^passed //p' | sort -u
}

without_comments() {
  sed -e 's/\(^\| \+\)# .*//' -e '/^$/d' "$ROOT/dev-support/$1"
}

# run_suite [--shards N] [PATTERN]...
run_suite() {
  local shards=1 classes again jar ours
  split_options "$@"
  set -- "${ARGUMENTS[@]}"
  if [[ ${1-} == --shards ]]; then
    [[ ${2-} =~ ^[1-9][0-9]?$ ]] || die "--shards takes a number from 1 to 99"
    shards=$2
    shift 2
  fi
  # shellcheck disable=SC2046 # a list
  [[ $# != 0 ]] || set -- $(without_comments upstream-tests.txt)
  SUITE=$ROOT/target/work-$version/upstream-test
  TEST_SOURCES=$(upstream_file "$version" "$RM" jar test-sources)
  jar=$SCRATCH/patched.jar
  cp "$(patched_jars "$version")/$RM-$version.jar" "$jar"
  ours=$SUITE/patched-$(cksum <"$jar" | cut -d' ' -f1)
  test_classes "$@" >"$SCRATCH/chosen"
  mapfile -t classes <"$SCRATCH/chosen"

  run_missing "$shards" "$jar" "$ours" "${classes[@]}"
  mapfile -t again < <(doubtful "$ours" "${classes[@]}")
  echo "Running ${#again[@]} classes again, and on stock."
  run_missing "$shards" "$jar" "$ours/again" "${again[@]}"
  run_missing "$shards" "$(upstream_file "$version" "$RM" jar)" "$SUITE/stock" "${again[@]}"

  { outcomes "$ours" "${classes[@]}" && outcomes "$ours/again" "${again[@]}"; } >"$SCRATCH/ours"
  passed <"$SCRATCH/ours" >"$SCRATCH/passed"
  [[ -s $SCRATCH/passed ]] || die "no test passed; see $SUITE/shard-0/maven.log"
  outcomes "$SUITE/stock" "${again[@]}" | passed | comm -23 - "$SCRATCH/passed" >"$SCRATCH/broken"
  echo "${#classes[@]} classes: $(wc -l <"$SCRATCH/passed") tests passed."
  sed -n 's/^failed //p' "$SCRATCH/ours" | sort -u | comm -23 - "$SCRATCH/passed" |
    comm -23 - "$SCRATCH/broken" | sed 's/$/ fails, on stock too/'
  without_comments upstream-differences.txt >"$SCRATCH/listed"
  grep -Ff "$SCRATCH/listed" "$SCRATCH/broken" | sed 's/$/ fails, as listed/' || true
  ! grep -vFf "$SCRATCH/listed" "$SCRATCH/broken" | sed 's/$/ fails, but passes on stock/' | grep . ||
    die "the patches break upstream's tests; the reports are in $ours"
}
