package dev.agenttools.processor;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** Replaces the inline tags of one element's comment with the words that a reader would see. */
record InlineTags(Element documented, Elements elements, Literals literals) {

    private static final Pattern START = Pattern.compile("\\{@(\\w+)");
    private static final Pattern LINK = Pattern.compile("(?s)([^\\s(]*(?:\\([^)]*\\))?)\\s*(.*)");

    /** A reference as prose: {@code Order.total} for {@code com.shop.Order#total(int)}. */
    static String shortName(String reference) {
        return reference
                .replaceFirst("(?s)\\(.*", "")
                .replaceFirst("^(?:[\\w.]+/)?(?:\\p{Lower}\\w*\\.)+(?=\\p{Upper})|^#", "")
                .replace('#', '.');
    }

    String expand(String text) {
        StringBuilder expanded = new StringBuilder();
        Matcher start = START.matcher(text);
        int from = 0;
        while (start.find(from)) {
            int end = closingBrace(text, start.end());
            if (end < 0) {
                break;
            }
            expanded.append(text, from, start.start()).append(words(start.group(1), text.substring(start.end(), end)));
            from = end + 1;
        }
        return expanded.append(text, from, text.length()).toString();
    }

    private static int closingBrace(String text, int from) {
        int depth = 1;
        for (int i = from; i < text.length(); i++) {
            if (text.charAt(i) == '{') {
                depth++;
            } else if (text.charAt(i) == '}' && --depth == 0) {
                return i;
            }
        }
        return -1;
    }

    private String words(String tag, String content) {
        String body = content.strip();
        return switch (tag) {
            // Code that starts on a line of its own is a block, and other code was only wrapped.
            case "code", "literal" ->
                literals.protect(content.matches("(?s) *\\n.*\\n\\s*") ? content : body.replaceAll("\\s*\\n\\s*", " "));
            case "snippet" -> literals.protectBlock(content.replaceFirst("(?s)^.*?(?::[ \\t]*\\n|$)", ""));
            case "link", "linkplain" -> link(body);
            case "value" -> literals.protect(constant(body).orElse(shortName(body)));
            case "return" -> "Returns " + expand(body) + ".";
            case "index" -> body.replaceFirst("(?s)^(?:\"([^\"]*)\"|(\\S+)).*", "$1$2");
            // The overridden method may be in another jar, so the library fills this in.
            case "inheritDoc" -> literals.protect("{@inheritDoc}");
            default -> expand(body);
        };
    }

    private String link(String body) {
        Matcher link = LINK.matcher(body);
        return link.matches() && !link.group(2).isEmpty() ? expand(link.group(2)) : literals.protect(shortName(body));
    }

    private Optional<String> constant(String reference) {
        int hash = reference.indexOf('#');
        String field = reference.substring(hash + 1);
        return owners(hash > 0 ? reference.substring(0, hash) : "")
                .flatMap(owner -> ElementFilter.fieldsIn(elements.getAllMembers(owner)).stream())
                .filter(candidate -> candidate.getSimpleName().contentEquals(field))
                .map(VariableElement::getConstantValue)
                .filter(Objects::nonNull)
                .map(value -> value instanceof String ? "\"" + value + "\"" : value.toString())
                .findFirst();
    }

    /** Imports cannot be seen from here, so a class of another package is found only by its full name. */
    private Stream<TypeElement> owners(String name) {
        Stream<TypeElement> enclosing = Stream.iterate(documented, Objects::nonNull, Element::getEnclosingElement)
                .filter(TypeElement.class::isInstance)
                .map(TypeElement.class::cast);
        if (name.isEmpty()) {
            return enclosing;
        }
        Stream<String> prefixes = Stream.concat(
                enclosing.map(type -> type.getQualifiedName() + "."),
                Stream.of(elements.getPackageOf(documented).getQualifiedName() + ".", "java.lang.", ""));
        return prefixes.map(prefix -> elements.getTypeElement(prefix + name)).filter(Objects::nonNull);
    }
}
