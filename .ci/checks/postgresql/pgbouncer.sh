# Sourced after start.sh. It installs Debian's PgBouncer if there is none, and starts one of its own on loopback in
# transaction mode, in front of a new database named "pooled". Sets $pgbouncer_port.
if [ ! -x /usr/sbin/pgbouncer ]; then
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y pgbouncer
fi

PGPASSWORD=$password "$bin/createdb" --host=127.0.0.1 --port="$port" --username=tools pooled
echo "\"tools\" \"$password\"" >"$work/users"

stop_pgbouncer() {
    if [ -s "$work/pgbouncer.pid" ]; then
        kill "$(cat "$work/pgbouncer.pid")" || true
    fi
}
trap 'stop_pgbouncer; stop' EXIT

for attempt in 1 2 3 4 5; do
    pgbouncer_port=$((20000 + RANDOM % 10000))
    cat >"$work/pgbouncer.ini" <<INI
[databases]
pooled = host=127.0.0.1 port=$port
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $pgbouncer_port
unix_socket_dir =
auth_type = scram-sha-256
auth_file = $work/users
pool_mode = transaction
default_pool_size = 3
ignore_startup_parameters = extra_float_digits
logfile = $work/pgbouncer.log
pidfile = $work/pgbouncer.pid
INI
    # It goes into the background before it listens, and writes its id only once it does.
    (cd "$work" && "${owner[@]}" /usr/sbin/pgbouncer --daemon --quiet pgbouncer.ini)
    if timeout 5 bash -c "until [ -s '$work/pgbouncer.pid' ]; do sleep 0.1; done"; then
        break
    elif [ "$attempt" = 5 ]; then
        cat "$work/pgbouncer.log" >&2
        exit 1
    fi
done
