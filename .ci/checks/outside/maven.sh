# Sourced by the checks that build outside applications. It clones the last commit to $work/clone, and defines maven(),
# which has a repository of its own in $repository. That starts empty if $full is --full.
git clone --quiet "file://$(pwd)" "$work/clone"
repository=$work/repository
mkdir -p "$repository/dev"

if [ "${full:-}" != --full ]; then
    # Other people's artifacts are borrowed from the user's repository, which never gets ours.
    for group in "$HOME"/.m2/repository/* "$HOME"/.m2/repository/dev/*; do
        name=${group#"$HOME"/.m2/repository/}
        case $name in dev | dev/agenttools) ;; *) [ ! -e "$group" ] || ln -s "$group" "$repository/$name" ;; esac
    done
fi

maven() {
    "$work/clone/mvnw" --batch-mode --quiet -Dmaven.repo.local="$repository" "$@"
}
