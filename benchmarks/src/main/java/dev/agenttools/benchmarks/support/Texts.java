package dev.agenttools.benchmarks.support;

import java.time.Instant;
import java.util.List;
import java.util.Random;

/** Seeded text of any length. */
public final class Texts {

    private static final List<String> MESSAGES = List.of(
            "INFO  [http-nio-8080-exec-%d] c.e.shop.OrderController : GET /api/orders/%d?expand=lines status=200 took=%dms",
            "DEBUG [pool-2-thread-%d] c.e.shop.StockCache : Refreshed key stock:%d from https://stock.example.com/v2 in %d ms",
            "WARN  [kafka-listener-%d] c.e.shop.Payments : Payment %d was declined by the issuer, attempt %d",
            "INFO  [scheduler-%d] c.e.shop.Sessions : Session of user=%d expired, %d tokens revoked");

    private Texts() {}

    /** An application's log without secrets, in whole lines and at least this long. */
    public static String log(int length) {
        Random random = new Random(1);
        StringBuilder log = new StringBuilder();
        Instant time = Instant.parse("2026-03-01T09:00:00.001Z");
        while (log.length() < length) {
            time = time.plusMillis(random.nextInt(900));
            String message = MESSAGES.get(random.nextInt(MESSAGES.size()));
            log.append(time)
                    .append(' ')
                    .append(message.formatted(random.nextInt(9), random.nextInt(1_000_000), random.nextInt(400)))
                    .append('\n');
        }
        return log.toString();
    }
}
