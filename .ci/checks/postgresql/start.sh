# Sourced by the checks that need PostgreSQL. It installs Debian's if there is none, starts a server of its own on
# loopback, and has stop() run on exit. Sets $work (a scratch directory), $port and $password, for the user "tools".
# "$work/control" is pg_ctl for that server.
binaries() {
    find /usr/lib/postgresql -name pg_ctl -printf '%h\n' 2>/dev/null | sort -V | tail -1 || true
}

root=(sudo)
owner=()
if [ "$(id -u)" = 0 ]; then
    root=()
    owner=(runuser -u postgres --)
fi

if [ -z "$(binaries)" ]; then
    # The package would otherwise create a cluster and leave it running.
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y postgresql-common
    "${root[@]}" mkdir -p /etc/postgresql-common/createcluster.d
    echo 'create_main_cluster = false' | "${root[@]}" tee /etc/postgresql-common/createcluster.d/no-cluster.conf
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y postgresql
    "${root[@]}" rm /etc/postgresql-common/createcluster.d/no-cluster.conf
fi
bin=$(binaries)

work=$(mktemp -d)
# pg_ctl signals only the process whose id is in this data directory.
cat >"$work/control" <<CONTROL
#!/usr/bin/env bash
cd "$work" && exec ${owner[*]} "$bin/pg_ctl" --pgdata="$work/data" --log="$work/log" --silent --wait "\$@"
CONTROL
stop() {
    if [ -e "$work/data/postmaster.pid" ]; then
        bash "$work/control" --mode=immediate stop
    fi
    rm -rf "$work"
}
trap stop EXIT

password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "$password" >"$work/password"
if [ "$(id -u)" = 0 ]; then
    chown -R postgres "$work"
fi
(cd "$work" && "${owner[@]}" "$bin/initdb" --pgdata=data --username=tools --pwfile=password --auth=scram-sha-256 \
    --encoding=UTF8 --locale=C --no-sync >/dev/null)
printf "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\n" >>"$work/data/postgresql.conf"

# A port that is taken fails the start. These lie below the ones that clients get, so a restart finds its port free.
for attempt in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    echo "port = $port" >>"$work/data/postgresql.conf"
    if bash "$work/control" start; then
        break
    elif [ "$attempt" = 5 ]; then
        cat "$work/log" >&2
        exit 1
    fi
done
