package dev.agenttools.internal.redaction;

import java.util.List;
import java.util.regex.Pattern;

/** The commands, statements and files in which a password has a fixed place and no name. */
final class PositionalPasswords {

    /** A quote, in any number of JSON strings. */
    private static final String QUOTE = "\\\\*+['\"]";

    private static final String NO_PLACEHOLDER = "(?![$<{%*\\[-])";

    private static final String QUOTED = QUOTE + NO_PLACEHOLDER + "([^'\"\\\\\\r\\n]{1,256})" + QUOTE;

    private static final String WORD =
            "(?:" + QUOTE + ")?" + NO_PLACEHOLDER + "([^\\s'\"`\\\\;]{1,256})(?:" + QUOTE + ")?";

    static final List<Rule> ALL = List.of(
            // SQL
            row("identified", "(?i)identified (?:with \\w+ )?by " + QUOTED),
            row("identified", "IDENTIFIED BY (?!PASSWORD|RANDOM|VALUES|[?:&])([\\w#$]{1,128})"),
            row("identified", "identified by ([\\w#$]{1,128});"),
            row("password for", "(?i)password for [^\\s=]{1,128} ?= ?" + QUOTED),
            row("password", "PASSWORD (?=')" + QUOTED),
            row("with password,encrypted password,login password", "[a-z]+ password (?=')" + QUOTED),
            row("alter user,alter role", "alter \\w+ \\S{1,64} password (?=')" + QUOTED),
            row("crypt(", "crypt\\(" + QUOTED + ", ?gen_salt"),
            row("jdbc:oracle:", "jdbc:oracle:\\w{1,8}:[\\w$#]{1,128}\\\\*/([^\\s\"]{1,128}|\\\\*\"\\S{1,128}\")@"),
            row(
                    "sqlplus,expdp,impdp",
                    "\\w+ (?:-\\w+ )?[\\w$#]{1,128}\\\\*/" + NO_PLACEHOLDER + "([^\\s\"@\\\\]{1,128})"),
            row("mysqladmin,nmcli", "\\w+ (?:[\\w=.-]{1,64} ){0,8}?password " + WORD),
            // A line of .pgpass
            row(":5432:", ":5432:[\\w*-]{1,64}:[\\w*-]{1,64}:" + WORD),
            // Shells
            row("echo", "echo (?:-n )?" + WORD + " \\| [^|\\r\\n\"]{0,200}(?:--password-stdin|sudo -S)"),
            row("echo", "echo (?:" + QUOTE + ")?[\\w.-]{1,64}:" + WORD + " ?\\| ?(?:sudo )?chpasswd"),
            row("rabbitmqctl", "rabbitmqctl (?:add_user|change_password) \\S{1,64} " + WORD),
            row("net user", "net user \\S{1,64} (?!/)" + WORD + "(?= /)"),
            row("-securestring", "(?i)-SecureString (?:-String )?" + QUOTED));

    private PositionalPasswords() {}

    /** The pattern starts at one of the keywords, and its group is the password. */
    private static Rule row(String keywords, String pattern) {
        return new TokenShape(List.of(keywords.split(",", -1)), Pattern.compile(pattern), null, (text, match) -> true);
    }
}
