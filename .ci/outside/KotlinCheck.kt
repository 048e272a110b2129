package example

import dev.agenttools.AgentTool
import dev.agenttools.InvalidToolException
import dev.agenttools.ToolRegistry
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration
import org.springframework.context.annotation.AnnotationConfigApplicationContext
import org.springframework.stereotype.Component

data class Filter(val text: String, val tags: List<String> = listOf("all"), val owner: Long?)

@Component
class KotlinTools {
    @AgentTool(description = "Search", readOnly = true)
    fun search(filter: Filter, limit: Int = 10, after: String?): String =
        "$filter/$limit/$after/${Thread.currentThread().name}"
}

open class Suspending {
    @AgentTool(description = "Wait")
    open suspend fun later() = "never"
}

@Component
class KotlinCheck(private val tools: ToolRegistry) : Runnable {
    override fun run() {
        val defaults = tools.call("search", """{"filter": {"text": "a"}}""").content()
        check(defaults.startsWith("Filter(text=a, tags=[all], owner=null)/10/null/agent-tool-")) { defaults }
        val missing = tools.call("search", """{"filter": {"text": null}, "limit": 3}""").content()
        check("invalid_arguments" in missing && "text" in missing) { missing }

        val refusal = runCatching {
            AnnotationConfigApplicationContext(Suspending::class.java, AgentToolsAutoConfiguration::class.java)
        }.exceptionOrNull()
        check(generateSequence(refusal) { it.cause }.any { it is InvalidToolException && "suspend" in it.fix() }) { "$refusal" }
    }
}
