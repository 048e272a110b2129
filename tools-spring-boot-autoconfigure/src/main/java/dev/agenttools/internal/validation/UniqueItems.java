package dev.agenttools.internal.validation;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.keyword.BaseKeywordValidator;
import com.networknt.schema.keyword.Keyword;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import dev.agenttools.internal.repair.StepBudget;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The keyword {@code uniqueItems}, by sorting the items' hashes. The validator's own keyword fills a hash set, which
 * takes quadratic time on small objects, because Jackson gives most of them the same few hash codes.
 */
final class UniqueItems implements Keyword {

    /** The seed is secret, so that nobody can prepare different items with equal hashes. */
    private static final long SEED = new SecureRandom().nextLong();

    @Override
    public String getValue() {
        return "uniqueItems";
    }

    @Override
    public KeywordValidator newValidator(
            SchemaLocation location, JsonNode unique, Schema parent, SchemaContext context) {
        return new BaseKeywordValidator(this, unique, location, parent, context) {
            @Override
            public void validate(ExecutionContext execution, JsonNode value, JsonNode root, NodePath at) {
                if (unique.booleanValue(false) && value.isArray() && hasDuplicates(value)) {
                    execution.addError(error().instanceNode(value)
                            .instanceLocation(at)
                            .evaluationPath(execution.getEvaluationPath())
                            .locale(execution.getExecutionConfig().getLocale())
                            .build());
                }
            }
        };
    }

    private static boolean hasDuplicates(JsonNode array) {
        // The low bits of each hash make room for the item's index.
        long indexBits = 2L * Integer.highestOneBit(array.size()) - 1;
        StepBudget steps = StepBudget.unlimited();
        long[] sorted = new long[array.size()];
        Arrays.setAll(sorted, i -> (hash(array.get(i), steps) & ~indexBits) | i);
        Arrays.sort(sorted);
        for (int i = 1; i < sorted.length; i++) {
            JsonNode item = array.get((int) (sorted[i] & indexBits));
            for (int j = i - 1; j >= 0 && ((sorted[i] ^ sorted[j]) & ~indexBits) == 0; j--) {
                if (item.equals(UniqueItems::compareScalars, array.get((int) (sorted[j] & indexBits)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** JSON Schema compares numbers by value, so 1 equals 1.0. */
    private static int compareScalars(JsonNode a, JsonNode b) {
        if (a.isNumber() && b.isNumber()) {
            return a.decimalValue().compareTo(b.decimalValue());
        }
        return a.equals(b) ? 0 : 1;
    }

    private static long hash(JsonNode node, StepBudget steps) {
        steps.step();
        long hash = mix(SEED, node.getNodeType().name().hashCode());
        if (node.isObject()) {
            // A sum does not depend on the order of the keys.
            for (Map.Entry<String, JsonNode> entry : node.properties()) {
                hash += mix(hash(entry.getValue(), steps), entry.getKey());
            }
            return mix(hash, node.size());
        }
        if (node.isArray()) {
            for (JsonNode item : node) {
                hash = mix(hash, hash(item, steps));
            }
            return hash;
        }
        return mix(
                hash, node.isNumber() ? node.decimalValue().stripTrailingZeros().toString() : node.asString());
    }

    private static long mix(long start, String text) {
        long hash = mix(start, text.length());
        for (int i = 0; i < text.length(); i++) {
            hash = mix(hash, text.charAt(i));
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        long product = (31 * hash + value) * (SEED | 1);
        return product ^ (product >>> 32);
    }
}
