package dev.agenttools.benchmarks.soak;

import java.util.Map;
import java.util.Random;
import tools.jackson.databind.json.JsonMapper;

/**
 * The arguments of one call of the soak, which also say what the tool is to do.
 *
 * @param label names the call, and must come back in its result
 * @param user whom the tool must run for, or "nobody"
 * @param millis how long each attempt takes
 */
public record Job(String label, String user, Behaviour behaviour, int millis) {

    static final String NOBODY = "nobody";

    static Job random(Random random, String label, String user) {
        Behaviour[] all = Behaviour.values();
        Behaviour behaviour = random.nextBoolean() ? Behaviour.ANSWER : all[random.nextInt(all.length)];
        // A quarter of the calls end close to the timeout, where the races are.
        int millis = random.nextInt(4) == 0 ? SoakTools.TIMEOUT_MILLIS - 3 + random.nextInt(6) : 0;
        return new Job(label, user, behaviour, millis);
    }

    String arguments() {
        return JsonMapper.shared().writeValueAsString(Map.of("job", this));
    }

    /** How an attempt ends. */
    public enum Behaviour {
        ANSWER,
        ANSWER_AT_LENGTH,
        IGNORE_INTERRUPTS,
        LEAVE_INTERRUPT_SET,
        FAIL_ONCE,
        FAIL,
        REFUSE,
        HANG
    }
}
