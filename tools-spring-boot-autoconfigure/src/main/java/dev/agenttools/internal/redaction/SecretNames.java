package dev.agenttools.internal.redaction;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says whether a key names a secret. The last word decides, so {@code passwordChangedAt} does not. */
final class SecretNames {

    /** What a name says about its value. */
    enum Kind {
        /** Anything at all, blanks included. */
        PASSWORD,
        /** Like a password, but a small number is a count. */
        SEVERAL,
        /** Anything without blanks. */
        TOKEN,
        /** A scheme and its credentials. */
        AUTHORIZATION,
        /** Pairs of names and values. */
        COOKIE,
        /** The name has other meanings, so the value must be more than a short word or number. */
        AMBIGUOUS,
        /** The name is only a hint, so the value must look like a key. */
        HINT,
        /** A password's name with more words after it, so the value must look like nothing else. */
        SUFFIXED;

        boolean admits(String value) {
            return switch (this) {
                case PASSWORD -> true;
                case SEVERAL, TOKEN ->
                    value.length() > (value.chars().allMatch(Character::isDigit) ? 3 : 1)
                            && !FRACTION.matcher(value).matches();
                case AUTHORIZATION -> NamedValues.hasScheme(value) || AMBIGUOUS.admits(value);
                case COOKIE -> value.indexOf('=') > 0 || HINT.admits(value);
                case AMBIGUOUS ->
                    value.length() >= 6
                            && (value.indexOf(' ') < 0
                                    ? value.length() > 10 || !Words.isOrdinary(value)
                                    : NamedValues.hasScheme(value));
                case SUFFIXED -> Words.looksRandom(value) || HINT.admits(value);
                case HINT ->
                    value.length() >= 16
                            && value.matches("[\\w+/=:-]+")
                            && !UUID.matcher(value).matches()
                            && Words.looksGenerated(value);
            };
        }
    }

    private static final Pattern FRACTION = Pattern.compile("\\d{1,6}\\.\\d{1,12}(?:[eE]-?\\d+)?|\\d[eE]-\\d+");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){4}\\p{XDigit}{8}");

    private static final List<String> KEYWORDS = List.of(
            "password",
            "passwd",
            "passphrase",
            "passcode",
            "pass",
            "pwd",
            "secret",
            "token",
            "key",
            "auth",
            "authorization",
            "credential",
            "cookie",
            "jsessionid",
            "phpsessid");

    /** Words after a secret's name that leave it a secret. */
    private static final Set<String> VARIANTS = setOf("value val string str text plain plaintext raw hash hashed data"
            + " confirm confirmation repeat base b hex pem json enc encoded encrypted old new current primary secondary"
            + " prod production live dev test staging v");

    private static final Set<String> SECRET_KEYS = setOf("api access secret private priv signing sign encryption crypto"
            + " decryption master account subscription client consumer auth app application hmac jwt"
            + " ssh deploy admin session shared webhook aes tls ssl functions");

    /** Words before "key" with which a short or plain value is something else, such as the name of a licence. */
    private static final Set<String> WEAK_KEYS = setOf("license licence role stripe openai anthropic aws azure google"
            + " gemini mistral slack github gitlab sendgrid mailgun twilio algolia datadog sentry maps service");

    /** Words anywhere in a token's name that make it a place in a list. */
    private static final Set<String> PAGING = setOf("next page offset cursor continuation evaluated pagination");

    private static final Set<String> PLAIN_KEYS = setOf("public pub publishable site primary foreign partition sort"
            + " cache idempotency routing object row hash range group project issue gpg host message s");

    private static final Set<String> PLAIN_TOKENS = setOf("page paging pagination next nextpage prev previous cursor"
            + " continuation continue sync resume start starting end delta skip scroll marker forward backward after"
            + " before change idempotency cancellation cancel max min per first last total eos bos pad unk sep cls"
            + " mask stop unexpected design from to");

    private static final Set<String> SECRET_TOKENS = setOf("access refresh api auth bearer session secret");

    private static final Set<String> ACCOUNTS = setOf(
            "db database user admin root smtp mail default sql mongo rabbitmq ldap ftp proxy redis mysql pg key store auth ssh");

    private static final Set<String> ABOUT_A_PASSWORD = setOf("forgot has is show hide requires needs use since");

    private static final Set<String> ABOUT_A_SECRET =
            setOf("id arn name file path dir url uri endpoint sha digest fingerprint at version ref header prefix");

    private record Verdict(String name, @Nullable Kind kind) {}

    /** A list of objects repeats its keys. Threads may overwrite each other here, since a verdict is immutable. */
    private final @Nullable Verdict[] recent = new Verdict[256];

    private final Collection<String> added;
    private final Set<String> addedJoined;
    private final Collection<String> kept;
    private final Set<String> keptJoined;

    SecretNames(Collection<String> added, Collection<String> kept) {
        this.added = List.copyOf(added);
        this.addedJoined = Set.copyOf(
                added.stream().map(key -> String.join("", wordsOf(key))).toList());
        this.kept = List.copyOf(kept);
        this.keptJoined = Set.copyOf(kept.stream().map(SecretNames::normalized).toList());
    }

    SecretNames keeping(Collection<String> keys) {
        return new SecretNames(added, keys);
    }

    /** Whether a tool keeps this name, in any letter case and with any separator. */
    boolean isKept(String name) {
        return !kept.isEmpty() && keptJoined.contains(normalized(name));
    }

    private static String normalized(String name) {
        return name.replaceAll("[-_. ]", "").toLowerCase(Locale.ROOT);
    }

    List<String> keptKeywords() {
        return kept.stream()
                .map(key -> keywordOf(key).length() < KeywordIndex.SHORTEST ? key : keywordOf(key))
                .filter(keyword -> keyword.length() >= KeywordIndex.SHORTEST)
                .toList();
    }

    private static Set<String> setOf(String words) {
        return Set.of(words.split(" ", -1));
    }

    /** Words of which each secret's name has one. */
    List<String> keywords() {
        return Stream.concat(KEYWORDS.stream(), added.stream().map(SecretNames::keywordOf))
                .distinct()
                .toList();
    }

    static String keywordOf(String key) {
        return wordsOf(key).stream()
                .reduce((a, b) -> a.length() > b.length() ? a : b)
                .orElse("");
    }

    @Nullable
    Kind kindOf(String name) {
        int slot = name.hashCode() & (recent.length - 1);
        Verdict verdict = recent[slot];
        if (verdict == null || !verdict.name().equals(name)) {
            verdict = new Verdict(name, judge(name));
            recent[slot] = verdict;
        }
        return verdict.kind();
    }

    private @Nullable Kind judge(String name) {
        List<String> words = wordsOf(name);
        if (words.isEmpty() || isKept(name)) {
            return null;
        }
        if (isAdded(words)) {
            return Kind.PASSWORD;
        }
        int last = words.size() - 1;
        while (last > 0 && VARIANTS.contains(words.get(last))) {
            last--;
        }
        Kind kind = kindOf(name, words, last);
        boolean token = words.get(last).endsWith("token");
        if (token && words.stream().anyMatch(PAGING::contains) && words.stream().noneMatch(SECRET_TOKENS::contains)) {
            return null;
        }
        if (kind == null && !ABOUT_A_SECRET.contains(words.get(last))) {
            // As in DB_PASSWORD_REPLICA
            for (int i = 0; i < last; i++) {
                Kind inner = kindOf(name, words, i);
                boolean password = inner == Kind.PASSWORD && words.get(i).startsWith("pass") && name.indexOf('_') > 0;
                if (password || (inner != null && isVariable(name))) {
                    return password ? Kind.SUFFIXED : Kind.HINT;
                }
            }
        }
        // The humps of PaSsWoRd are not words.
        boolean scrambled =
                kind == null && words.stream().filter(word -> word.length() < 3).count() > 2;
        String lower = scrambled ? name.toLowerCase(Locale.ROOT) : name;
        return lower.equals(name) ? kind : judge(lower);
    }

    private boolean isAdded(List<String> words) {
        for (int i = 0; i < words.size() && !addedJoined.isEmpty(); i++) {
            if (addedJoined.contains(String.join("", words.subList(i, words.size())))) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Kind kindOf(String name, List<String> words, int index) {
        String word = words.get(index);
        boolean plural = word.endsWith("s") && !word.endsWith("ss");
        String singular = plural ? word.substring(0, word.length() - 1) : word;
        for (String keyword : KEYWORDS) {
            if (singular.endsWith(keyword)) {
                String glued = singular.substring(0, singular.length() - keyword.length());
                String before = glued.isEmpty() && index > 0 ? words.get(index - 1) : glued;
                Kind kind = kindOf(name, before, keyword, !glued.isEmpty());
                if (!plural || kind == null || kind == Kind.COOKIE) {
                    return kind;
                }
                boolean certain = keyword.equals("token")
                        ? SECRET_TOKENS.contains(before)
                        : kind == Kind.PASSWORD || kind == Kind.TOKEN;
                return certain ? Kind.SEVERAL : null;
            }
        }
        return null;
    }

    private static @Nullable Kind kindOf(String name, String before, String keyword, boolean glued) {
        boolean bare = before.isEmpty();
        return switch (keyword) {
            case "key" -> {
                if (SECRET_KEYS.contains(before) || before.endsWith("api") || before.endsWith("access")) {
                    yield Kind.TOKEN;
                }
                if (WEAK_KEYS.contains(before)) {
                    yield before.startsWith("licen") ? Kind.AMBIGUOUS : Kind.HINT;
                }
                boolean setting = isVariable(name) || name.endsWith(".key");
                yield setting && !glued && !PLAIN_KEYS.contains(before) ? Kind.HINT : null;
            }
            case "token" -> PLAIN_TOKENS.contains(before) ? null : bare ? Kind.AMBIGUOUS : Kind.TOKEN;
            case "pass" -> {
                if (ACCOUNTS.contains(before) || (isVariable(name) && !glued)) {
                    yield Kind.PASSWORD;
                }
                yield name.equals("pass") ? Kind.AMBIGUOUS : null;
            }
            case "pwd" -> name.equals("OLDPWD") ? null : Kind.PASSWORD;
            case "auth" -> glued ? null : Kind.AMBIGUOUS;
            case "authorization" -> Kind.AUTHORIZATION;
            case "cookie" -> Kind.COOKIE;
            case "jsessionid", "phpsessid" -> Kind.TOKEN;
            default -> ABOUT_A_PASSWORD.contains(before) ? null : Kind.PASSWORD;
        };
    }

    /** Whether the name is spelled like an environment variable of several words. */
    static boolean isVariable(String name) {
        return name.indexOf('_') > 0 && name.equals(name.toUpperCase(Locale.ROOT));
    }

    /** The runs of letters in lower case, also split where camel case starts a word. */
    private static List<String> wordsOf(String name) {
        List<String> words = new ArrayList<>(4);
        int start = 0;
        for (int i = 0; i <= name.length(); i++) {
            boolean letter = i < name.length() && Text.isLetter(name.charAt(i));
            if (!letter || (i > start && startsHump(name, i))) {
                if (i > start) {
                    words.add(name.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = letter ? i : i + 1;
            }
        }
        // A word that was split in two, as in passWord and pass_phrase
        int last = words.size() - 1;
        if (last > 0 && words.get(last - 1).equals("pass") && KEYWORDS.contains("pass" + words.get(last))) {
            words.set(last - 1, "pass" + words.remove(last));
        }
        return words;
    }

    private static boolean startsHump(String name, int i) {
        return name.charAt(i) < 'a'
                && (name.charAt(i - 1) >= 'a' || (i + 1 < name.length() && Character.isLowerCase(name.charAt(i + 1))));
    }
}
