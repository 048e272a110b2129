package dev.agenttools.internal.binding

import dev.agenttools.AgentTool
import dev.agenttools.InvalidToolException
import dev.agenttools.ToolArg
import dev.agenttools.ToolExecutionContext
import dev.agenttools.ToolRegistry
import dev.agenttools.autoconfigure.AgentToolsAutoConfiguration
import jakarta.validation.constraints.Max
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.springframework.context.annotation.AnnotationConfigApplicationContext

data class Line(@param:ToolArg(name = "code") val sku: String, val quantity: Int = 1, val note: String?, val tags: List<String?> = emptyList())

interface Greeter {
    @AgentTool(description = "Greets")
    fun greet(name: String = "world"): String
}

open class PlainGreeter : Greeter {
    override fun greet(name: String) = "Hello $name"
}

open class Shop {
    private val pageSize = 20

    @AgentTool(description = "Finds")
    open fun find(query: String, owner: Long?, from: Int = 0, @Max(100) to: Int = from + 10, context: ToolExecutionContext) =
        "$query/$owner/$from/$to/$pageSize/${context.javaClass.simpleName}"

    @AgentTool(description = "Orders")
    open fun order(lines: List<Line>) = lines.toString()

    @AgentTool(description = "Forgets")
    open fun forget(days: Int = 1) {
        require(days > 0)
    }
}

@JvmInline
value class Sku(val text: String) {
    init {
        require(text.length == 2)
    }
}

@JvmInline
value class Cents(val amount: Long)

data class Offer(val sku: Sku, val price: Cents)

open class Pricing {
    @AgentTool(description = "Prices")
    open fun price(sku: Sku, price: Cents?, others: List<Sku>) = "$sku/$price/$others"

    @AgentTool(description = "Discounts")
    open fun discount(sku: Sku, by: Cents = Cents(5)) = "$sku/$by"

    @AgentTool(description = "Offers")
    open fun offer(offer: Offer) = offer.toString()
}

open class Suspending {
    @AgentTool(description = "Waits")
    open suspend fun later(text: String) = text
}

private fun start(vararg beans: Class<*>) =
    AnnotationConfigApplicationContext(*beans, AgentToolsAutoConfiguration::class.java)

fun main() {
    start(Shop::class.java, PlainGreeter::class.java, Pricing::class.java).use { context ->
        val tools = context.getBean(ToolRegistry::class.java)
        fun call(name: String, json: String) = tools.call(name, json).content()

        assertThat(tools.named("find").tools()[0].inputSchema()).contains(""""required":["query"]""")
        assertThat(call("find", """{"query":"q"}""")).isEqualTo("q/null/0/10/20/ToolExecutionContext")
        assertThat(call("find", """{"query":"q","owner":7,"from":5,"to":null}""")).startsWith("q/7/5/15/")
        assertThat(call("find", """{"query":null}""")).contains("invalid_arguments", "query")
        // The guards see the default, so the call has gone through the proxy.
        assertThat(call("find", """{"query":"q","from":95}""")).contains("invalid_arguments", "to: must be less")
        assertThat(call("greet", "{}")).isEqualTo("Hello world")
        assertThat(tools.call("forget", "{}").let { it.isError to it.value() }).isEqualTo(false to null)
        assertThat(call("order", """{"lines":[{"code":"a"},{"code":"b","quantity":null,"note":"n","tags":[null]}]}"""))
            .isEqualTo("[Line(sku=a, quantity=1, note=null, tags=[]), Line(sku=b, quantity=1, note=n, tags=[null])]")
        assertThat(call("order", """{"lines":[{}]}""")).contains("lines[0].code: is required")

        assertThat(tools.named("price").tools()[0].inputSchema())
            .contains(""""sku":{"type":"string"},"price":{"type":"integer"}""", """"items":{"type":"string"}""")
        assertThat(call("price", """{"sku":"ab","price":"7","others":["cd"]}""")).isEqualTo("Sku(text=ab)/Cents(amount=7)/[Sku(text=cd)]")
        assertThat(call("price", """{"sku":"abc","others":[]}""")).contains("invalid_arguments", "sku: ")
        assertThat(call("discount", """{"sku":"ab"}""")).isEqualTo("Sku(text=ab)/Cents(amount=5)")
        assertThat(call("discount", """{"sku":"ab","by":9}""")).isEqualTo("Sku(text=ab)/Cents(amount=9)")
        assertThat(call("offer", """{"offer":{"sku":"ab","price":1}}""")).isEqualTo("Offer(sku=Sku(text=ab), price=Cents(amount=1))")
        assertThat(call("offer", """{"offer":{"sku":"abc","price":1}}""")).contains("invalid_arguments")
    }
    assertThatThrownBy { start(Suspending::class.java) }
        .hasRootCauseInstanceOf(InvalidToolException::class.java)
        .hasMessageContaining("suspend")
    println("Kotlin beans work")
}
