# Sourced by the checks that need the packaged sample. It starts the jar on a free port, waits for its start-up
# output, and stops it on exit. Sets $work (a scratch directory), $output (what the sample printed) and $url.
work=$(mktemp -d)
output=$work/output.txt
touch "$output"

env -u SAMPLE_MODEL_BASEURL -u SAMPLE_MODEL_BASE_URL -u SAMPLE_MODEL_APIKEY -u SAMPLE_MODEL_API_KEY \
    java -jar sample-app/target/sample-app-0.1.0.jar --server.port=0 \
    --agent.tools.artifacts.directory="$work/artifacts" >"$output" 2>&1 &
sample=$!
trap 'kill "$sample" 2>/dev/null && wait "$sample" || true; rm -rf "$work"' EXIT

until url=$(grep -oP '^The support desk is at \Khttp://[0-9.:]+' "$output"); do
    if ! kill -0 "$sample" 2>/dev/null || ((${waited:=0} > 600)); then
        cat "$output" >&2
        echo "The sample did not start." >&2
        exit 1
    fi
    waited=$((waited + 1))
    sleep 0.2
done
