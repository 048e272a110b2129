#!/usr/bin/env bash
# Uses the library as a stranger would: clones the last commit, installs it, and builds and runs applications elsewhere
# that add only the starter. With --full it starts from an empty Maven repository, tries every variant on every Boot
# version, and tries the built jars on their own.
set -euo pipefail

full=${1:-}
root=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
repository=$work/repository
mkdir -p "$repository/dev"

if [ "$full" != --full ]; then
    # Other people's artifacts are borrowed from the user's repository, which never gets ours.
    for group in "$HOME"/.m2/repository/* "$HOME"/.m2/repository/dev/*; do
        name=${group#"$HOME"/.m2/repository/}
        case $name in dev | dev/agenttools) ;; *) [ ! -e "$group" ] || ln -s "$group" "$repository/$name" ;; esac
    done
fi

maven() {
    "$work/clone/mvnw" --batch-mode --quiet -Dmaven.repo.local="$repository" "$@"
}

# application BOOT_VERSION VARIANT
application() {
    local dir=$work/$1-$2 flags=() further=1
    mkdir -p "$dir"/src/main/{java,kotlin}/example "$dir/src/main/resources"
    cp "$root/.ci/outside/Application.java" "$dir/src/main/java/example"
    cp "$root/.ci/outside/application.yml" "$dir/src/main/resources"
    sed "s/BOOT_VERSION/$1/" "$root/.ci/outside/pom.xml" >"$dir/pom.xml"
    case $2 in
        plain) further=0 ;;
        no-parent) further=0 && sed -i '/<parent>/,/<\/parent>/d' "$dir/pom.xml" ;;
        webmvc | webflux) flags=(-Dweb="$2") && cp "$root/.ci/outside/WebCheck.java" "$dir/src/main/java/example" ;;
        kotlin) flags=(-Pkotlin) && cp "$root/.ci/outside/KotlinCheck.kt" "$dir/src/main/kotlin/example" ;;
    esac
    if ! (cd "$dir" && maven "${flags[@]}" compile spring-boot:run) >"$dir/log" 2>&1 ||
        ! grep -q "^Passed, with $further further" "$dir/log"; then
        tail -n 60 "$dir/log"
        echo "Failed: Boot $1, $2" >&2
        exit 1
    fi
    echo "Passed: Boot $1, $2"
    rm -rf "$dir"
}

git clone --quiet "file://$root" "$work/clone"
(cd "$work/clone" && maven -Dquick -DskipTests -Prelease -pl '!sample-app' install)
for kind in sources javadoc; do
    test -s "$repository/dev/agenttools/tools-spring-boot-autoconfigure/0.1.0/tools-spring-boot-autoconfigure-0.1.0-$kind.jar"
done

if [ "$full" != --full ]; then
    application 4.0.10 no-parent
    application 4.1.3 webflux
    application 4.2.0 kotlin
    exit
fi

for boot in 4.0.10 4.1.3 4.2.0; do
    for variant in plain no-parent webmvc webflux kotlin; do
        application "$boot" "$variant"
    done
done

echo "From the built jars:"
rm -rf "$repository/dev/agenttools"
install=org.apache.maven.plugins:maven-install-plugin:3.2.0:install-file
cd "$work"
maven $install -Dfile=clone/pom.xml -DpomFile=clone/pom.xml
for module in tools-spring-boot-autoconfigure tools-spring-boot-starter; do
    maven $install -Dfile="clone/$module/target/$module-0.1.0.jar"
done
application 4.2.0 plain
application 4.0.10 no-parent
