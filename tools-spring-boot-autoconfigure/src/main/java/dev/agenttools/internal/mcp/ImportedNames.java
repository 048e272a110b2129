package dev.agenttools.internal.mcp;

import dev.agenttools.internal.support.Names;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.util.DigestUtils;

/** Gives a server's tools names that every provider accepts. A name does not depend on the order of the list. */
public final class ImportedNames {

    private static final Pattern ILLEGAL_CHARACTER = Pattern.compile("[^a-zA-Z0-9_-]");
    private static final int MAX_LENGTH = 64;
    private static final int DIGITS = 8;

    private final String prefix;

    public ImportedNames(String prefix) {
        String clean = ILLEGAL_CHARACTER.matcher(prefix.strip()).replaceAll("_");
        this.prefix = (clean.matches("[0-9-].*") ? "_" : "") + clean + (clean.endsWith("_") ? "" : "_");
    }

    String prefix() {
        return prefix;
    }

    /**
     * Names remote tools. One whose name is too long or would be mistaken for another's gets a digest at its end.
     *
     * @param taken the folded names that are in use
     */
    public Map<String, String> assign(Collection<String> remote, Set<String> taken) {
        Map<String, String> names = new TreeMap<>();
        remote.stream()
                .collect(Collectors.groupingBy(name -> Names.fold(plain(name))))
                .forEach((folded, alike) -> {
                    // Settings go by name, so of two with an equal claim neither may get the other's.
                    List<String> claims = alike.size() == 1
                            ? alike
                            : alike.stream()
                                    .filter(name ->
                                            !ILLEGAL_CHARACTER.matcher(name).find())
                                    .toList();
                    for (String name : alike) {
                        boolean keeps = claims.equals(List.of(name))
                                && !taken.contains(folded)
                                && plain(name).length() <= MAX_LENGTH;
                        names.put(name, keeps ? plain(name) : marked(name));
                    }
                });
        return names;
    }

    /** The name that a tool has unless it needs a digest. */
    String plain(String remote) {
        return prefix + ILLEGAL_CHARACTER.matcher(remote).replaceAll("_");
    }

    private String marked(String remote) {
        String plain = plain(remote);
        String digest = DigestUtils.md5DigestAsHex((prefix + remote).getBytes(StandardCharsets.UTF_8));
        return plain.substring(0, Math.min(plain.length(), MAX_LENGTH - DIGITS - 1)) + "_"
                + digest.substring(0, DIGITS);
    }
}
