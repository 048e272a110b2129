package dev.agenttools.internal.binding;

import dev.agenttools.AgentTool;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tools that return their arguments as text. */
public class EchoTools {

    public enum Status {
        OPEN,
        IN_PROGRESS,
        FINISHED
    }

    public record Line(String sku, int quantity) {}

    public record Folder(String name, List<Folder> children) {
        @Override
        public String toString() {
            return children.stream().map(Folder::toString).collect(Collectors.joining(",", name + "(", ")"));
        }
    }

    @AgentTool(description = "Echoes")
    public String ping() {
        return "pong";
    }

    @AgentTool(description = "Echoes")
    public String page(String id, int size) {
        return id + "/" + size;
    }

    @AgentTool(description = "Echoes")
    public String byId(long id) {
        return String.valueOf(id);
    }

    @AgentTool(description = "Echoes")
    public String pay(BigDecimal amount) {
        return amount.toPlainString();
    }

    @AgentTool(description = "Echoes")
    public String flag(boolean on) {
        return String.valueOf(on);
    }

    @AgentTool(description = "Echoes")
    public String note(String text) {
        return text;
    }

    @AgentTool(description = "Echoes")
    public String level(Status status) {
        return status.name();
    }

    @AgentTool(description = "Echoes")
    public String rate(@Min(1) @Max(10) int stars) {
        return String.valueOf(stars);
    }

    @AgentTool(description = "Echoes", readOnly = true)
    public String find(String query, @Nullable Long ownerId, @Nullable Status status) {
        return query + "/" + ownerId + "/" + status;
    }

    @AgentTool(description = "Echoes")
    public String archive(String folder, @Nullable Long ownerId) {
        return folder + "/" + ownerId;
    }

    @AgentTool(description = "Echoes")
    public String day(LocalDate day) {
        return day.toString();
    }

    @AgentTool(description = "Echoes")
    public String clock(LocalTime time) {
        return time.toString();
    }

    @AgentTool(description = "Echoes")
    public String meet(LocalDateTime start) {
        return start.toString();
    }

    @AgentTool(description = "Echoes")
    public String stamp(Instant moment) {
        return moment.toString();
    }

    @AgentTool(description = "Echoes")
    public String tags(List<String> tags) {
        return String.join("|", tags);
    }

    @AgentTool(description = "Echoes")
    public String order(List<Line> lines) {
        return lines.stream().map(line -> line.quantity() + "x" + line.sku()).collect(Collectors.joining(","));
    }

    @AgentTool(description = "Echoes")
    public String tree(Folder root) {
        return root.toString();
    }
}
