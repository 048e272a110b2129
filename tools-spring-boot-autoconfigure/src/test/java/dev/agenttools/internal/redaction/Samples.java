package dev.agenttools.internal.redaction;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.json.JsonMapper;

/** Texts with and without secrets. A secret stands between « and », and is made up at run time. */
final class Samples {

    static final String MARK = "[REDACTED]";

    private static final String ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz";

    private Samples() {}

    static String random(int length) {
        return random(length, ALPHANUMERIC);
    }

    /** Letters and digits by chance alone, so there may be no digit. */
    static String random(Random random, int length) {
        StringBuilder text = new StringBuilder();
        random.ints(length, 0, ALPHANUMERIC.length()).forEach(i -> text.append(ALPHANUMERIC.charAt(i)));
        return text.toString();
    }

    private static String random(int length, String alphabet) {
        Random random = new Random(length);
        StringBuilder text = new StringBuilder();
        random.ints(length - 1, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.insert(1, '7').toString();
    }

    static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    static String jwt() {
        return (base64("{\"alg\":\"HS256\"}") + "." + base64("{\"sub\":\"42\"}")).replace("=", "") + "." + random(43);
    }

    static String armour(String edge) {
        return "-----" + edge + " RSA PRIVATE" + " KEY-----";
    }

    static String pem(int lines) {
        return armour("BEGIN") + ("\n" + random(64)).repeat(lines) + "\n" + random(10) + "==\n" + armour("END");
    }

    static String input(String sample) {
        return sample.replace("«", "").replace("»", "").replace("‹", "").replace("›", "");
    }

    /** What stands between ‹ and › is replaced by a JSON string. */
    static String expected(String sample) {
        return sample.replaceAll("(?s)«.*?»", MARK).replaceAll("(?s)‹.*?›", '"' + MARK + '"');
    }

    static String inJson(String text) {
        return JsonMapper.shared().writeValueAsString(List.of(Map.of("text", text), "neighbour"));
    }

    static List<String> tokens() {
        String capitals = random(16, ALPHANUMERIC.substring(0, 36));
        return List.of(
                "AKIA" + capitals,
                "ASIA" + capitals,
                "ghp_" + random(36),
                "ghs_" + random(36),
                "github_pat_" + random(22) + "_" + random(59),
                "glpat-" + random(20),
                "glpat-" + random(27) + ".01." + random(9),
                "sk-" + random(48),
                "sk-proj-" + random(9) + "_-" + random(140),
                "sk-ant-" + "api03-" + random(40) + "-" + random(54),
                "AIza" + random(35),
                "ya29." + random(120),
                "xoxb-" + "1234567890-".repeat(2) + random(24),
                "xapp-" + "1-" + random(30),
                "sk_live_" + random(24),
                "rk_test_" + random(99),
                "whsec_" + random(32),
                "npm_" + random(36),
                "hf_" + random(34),
                "gsk_" + random(52),
                "xai-" + random(80),
                "pplx-" + random(48),
                "r8_" + random(37),
                "dop_v1_" + random(64, "0123456789abcdef"),
                "dapi" + random(32, "0123456789abcdef"),
                "shpat_" + random(32, "0123456789abcdef"),
                "dckr_pat_" + random(27),
                "SG." + random(22) + "." + random(43),
                jwt(),
                pem(25));
    }

    /** One sample a line. ¶ is a line break, and § a made-up secret. */
    private static List<String> lines(String text) {
        return text.lines()
                .map(line -> line.replace("¶", "\n").replace("§", random(14)))
                .toList();
    }

    static List<String> secrets() {
        return lines("""
                \u001b[32mpassword\u001b[0m=«§» \u001b[32muser\u001b[0m=ann
                \u001b[1;34m"password"\u001b[0m\u001b[1;39m:\u001b[0m \u001b[0;32m"«§»"\u001b[0m
                \u001b[01;31m\u001b[KDB_PASSWORD\u001b[m\u001b[K=«§»
                \u001b[36mtoken\u001b[0m=\u001b[1m«§»\u001b[0m
                stripe_key=«§§»¶openai-key: «§§»¶{"stripeKey":"«§§»"}
                rabbitmq_default_pass: «§»¶db_password_replica=«Xk9mQ2vL7pZw»
                postgres://ann:«1234#§»@db/x postgres://ann:«2024/§»@db/x mysql://ann:«p@ss?word1»@db/x
                https://«§§»@git.example.com/x
                INFO cfg password = «VTTMKPIaxUVyYVuH»¶api_key = «aBcDeFgHiJkLmNoPqRsT;»
                PASSWORD=«correct horse battery»
                ./app/.env:DB_PASSWORD=«correct horse §»
                db:¶  password: «correct horse¶    battery staple»¶  user: ann
                {"value":"«§»","name":"DB_PASSWORD"}
                - value: «§»¶  name: DB_PASSWORD
                7,"{""password"":""«§»"",""n"":1}"
                [["x-api-key","«Xk9mQ2vL7pZw»"]]
                spring.datasource.password «Xk9mQ2vL7pZw»
                machine db login ann password «Xk9mQ2vL7pZw»
                Array¶(¶    [password] => «§»¶)
                password = \"""«abc»¶The next line stays.
                {"user":"ann","password":"«§»","role":"admin"}
                {"Password" : "«a \\"b\\" c\\\\»", "n": 1}
                {"apiKey":"«§»","client_secret":"«x»","X-Auth-Token":"«§»","SecretAccessKey":"«§/+»"}
                {"password":‹123456›,"n":1}
                {"passwords":‹["a","b]"]›,"n":1}
                {"secret":‹{"a":{"b":"}"},"c":[1]}›,"n":1}
                {¶  "credentials": ‹{¶    "user": "ann",¶    "pin": 1¶  }›,¶  "n": 1¶}
                {"db.password":‹{"type":"string","value":"§"}›}
                {"password":¶  "«§»"}
                {"auth":{"user":"ann","pass":"«§»"}}
                {"auths":{"registry":{"auth":"«§==»"}}}
                {"Authorization":‹["Bearer §"]›,"Accept":["*/*"]}
                [{"name":"DB_PASSWORD","value":"«§»"},{"name":"DB_USER","value":"ann"}]
                {"Env":["DB_PASSWORD=«two words»","HOME=/root"]}
                {"args":["--password","«§»","--verbose"]}
                {"msg":"login password=«§»","n":1}
                {"msg":"password=«§» was refused"}
                {"url":"https:\\/\\/ann:«§»@db.example\\/x"}
                {"query":"a\\u003d1\\u0026password\\u003d«§»\\u0026b\\u003d2"}
                {"body":"{\\u0022password\\u0022:\\u0022«§»\\u0022}"}
                {'password': '«it\\'s»', 'user': 'ann'}
                {"password":"«cut short»¶next line
                password: «§»¶user: ann
                db:¶  password: «correct horse battery staple»¶  port: 5432
                db:¶  password: «§» # rotated yearly¶  port: 5432
                db:¶  password: '«it''s»'¶  port: 5432
                db:¶  password: «|¶    one¶¶    two»¶  port: 5432
                - secret: «>-¶    one¶    two»¶  name: x
                password:¶  «§»¶user: ann
                api-keys:¶  - «§¶  - §»¶user: ann
                env:¶  - name: API_TOKEN¶    value: «§»¶  - name: MODE¶    value: fast
                db: {password: «§», port: 1}
                DB_PASSWORD=«p@ss;w&r=d"x,y)»¶DB_USER=ann
                DB_PASSWORD=«a\\nb\\tc»¶DB_USER=ann
                export API_KEY="«a b»"¶export MODE=fast
                SECRET_KEY_BASE="«one¶two»"¶MODE=fast
                STRIPE_KEY=«§§»¶DB_PASS=«x1»¶PGPASSWORD=«swordfish»
                DB_PASSWORD_REPLICA=«§§»
                PGPASSWORD=«§» psql -h db
                spring.datasource.password = «two words»¶server.port = 1
                app.secret=«one\\¶   two»¶app.name=x
                app.api-keys[0]=«§»
                aws_secret_access_key = «§/§»
                //registry.example/:_authToken=«§»
                PaSsWoRd=«§»
                password=«secret»
                a¶.env:3:DB_PASSWORD=«two words»¶  12\tpassword: «two words»¶b
                {Authorization=«[Bearer §]», Accept=[*/*]}
                ENV DB_PASSWORD «§»
                {&quot;password&quot;:&quot;«a b»&quot;} %7B%22password%22%3A%22«§»%22%7D
                config/app.yml:12:password: «§»¶prod/db/password: «§»
                DB_PASSWORD=«>§</a»¶password=«=§»
                User[password=«a(§», name=ann] and password=«a]}§» too
                Login[credentials=«Pair[user=ann, pin=1]», ok=true]
                Headers{api-keys=«[§, §]», ok=true}
                {"password":"«{{§!»"}
                postgres://ann:«{a@b*;c»@db/shop
                set password = «swordfish» for ann
                GET /a?token=«abcdef»&b=1
                Authorization: «Bearer §»¶Accept: */*
                authorization: «Digest username="ann", response="§"»¶Accept: */*
                Cookie: «sid=§; theme=dark»¶Accept: */*
                Set-Cookie: «sid=§; Path=/; HttpOnly»¶Vary: *
                X-Api-Key: «§»¶Host: example.com
                sent Authorization: «Basic §» to the host
                curl -H 'X-Api-Key: «§»' -H "Authorization: «Bearer §»" https://example.com
                curl -s -u ann:«§» https://example.com
                mysql -u root -p«§» shop
                run --password «§» --user ann --api-key=«§» -Ddb.password=«§» -v
                run --token "«§»" now
                GET /a?user=ann&access_token=«§»&page=2 HTTP/1.1
                GET /a?token=«§» HTTP/1.1
                GET /a?next=%2Fb%3Fpassword%3D«§»%26x%3D1&y=2
                GET /a;jsessionid=«§» HTTP/1.1
                password=«§»&user=ann
                user[password]=«§»&user[name]=ann
                level=info password=«§» user=ann
                User[password=«§», name=ann]
                User(name=ann, password=«two words»)
                User{name='ann', password='«§»'}
                Login[user=User[name=ann, password=«a]b»], ok=true]
                Using generated security password: «0b9c2f3e-1111-4222-8333-444455556666»
                Your API key: «§»
                **Password:** «§»
                <user>ann</user><password>«a b&amp;c»</password>
                <wsse:Password Type="text">«§»</wsse:Password>
                <secret><![CDATA[«a<b»]]></secret>
                <db user="ann" password="«§»"/>
                <property name="password" value="«§»"/>
                <entry key="db.password">«§»</entry>
                String password = "«§»";
                val apiKey: String = "«§»"
                'password' => '«§»',
                config["password"] = "«§»"
                CREATE USER ann WITH PASSWORD '«§»';
                postgres://ann:«§»@db:5432/shop
                redis://:«§»@cache:6379
                amqp://ann:«p@ss@w0rd»@mq/vhost?owner=ann@example.com
                mongodb+srv://ann:«a/b#c?d»@cluster.example/db
                smtp://ann@example.com:«§»@mail.example
                https://x-access-token:«§»@git.example/repo.git
                to=postgres%3A%2F%2Fann%3A«§»%40db
                jdbc:mysql://db/shop?user=ann&password=«§»&ssl=true
                jdbc:sqlserver://db:1433;user=ann;password=«{a;b}»;encrypt=true
                jdbc:oracle:thin:scott/«§»@db:1521:orcl
                Server=db;User Id=ann;Password=«two words»;Initial Catalog=shop
                Driver=x;Uid=ann;Pwd=«§»;
                AccountName=a;AccountKey=«§==»;EndpointSuffix=example
                it sent Bearer «§». Then it left.
                """);
    }

    static List<String> harmless() {
        return lines("""
                x = input(\"""Enter¶your password: \""")¶print(x)
                Failed to refresh token: java.net.ConnectException: refused¶Could not check password: NullPointerException
                {"offsetToken":"§§","nextResultsToken":"§§","LastEvaluatedToken":"§§","fromToken":"ETH"}
                {"ORDER_KEY":"550e8400-e29b-41d4-a716-446655440000","input_cost_per_output_token":0.00002}
                {"roleKey":"ADMIN","licenseKey":"mit","daysSincePassword":3,"password_changed_at":"2030-01-05T09:00:00Z"}
                docker://alpine:3.8@sha256:0a1b jdbc:postgresql://db:5432/shop?user=ann@example.com
                ["password","confirmation"] {"value":"4","name":"retries"} {"name":"a","value":"4"},{"name":"password"}
                - name: user¶  value: ann¶- name: password¶  valueFrom: vault
                Basic authentication is simple, and the bearer of this letter knows basic arithmetic.
                Use Bearer authentication, Bearer tokens or a bearer token-based scheme (Bearer RFC6750).
                Authorization: Bearer <token>¶Authorization: Bearer $TOKEN¶Authorization: Bearer ${token}
                password: must be 8 characters
                Error: password: must be 8 characters
                {"errors":{"password":"must not be blank"}}
                {"errors":{"password":["is too short"]}}
                Could not reset password: user not found
                Unexpected token: }¶Invalid token: expired
                password: The password of the account.
                Enter your password:¶Then press return.
                Use the --password option, or --token to sign in. --password-stdin reads it.
                cat: /etc/passwd: Permission denied
                --- PASS: TestLogin42 (0.00s)
                The secret: nobody knows it.
                Secret: Keep your secrets safe.
                {"pagination":{"size":10,"token":"§"}}
                Replace <password> with yours.
                String password = request.getPassword();
                this.password = password;
                self.token = token
                const token = await getToken(user);
                if (password == null || token != other) {
                password = os.environ["DB_PASSWORD"]
                connect(user=user, password=password)
                def login(user: str, password: str) -> Token:
                interface Login {¶  password: string;¶  token?: string;¶}
                const db = { password: process.env.DB_PASSWORD, apiKey: config.apiKey };
                print("Password: ")¶print("Done")
                input('Enter password: ')
                url = "/login?password=" + password + "&x=1";
                type = hidden ? "password" : "text";
                case "password": return 1;
                tokens.map(token => token.text)
                UPDATE users SET password = ? WHERE token = :token
                pem.replace("-----BEGIN PRIVATE KEY-----", "").replace("-----END PRIVATE KEY-----", "")
                {"label":"Password:","hint":"password=","n":1}
                {"properties":{"password":{"type":"string","minLength":8}},"required":["password","token"]}
                {"password":{"description":"Of the account","type":"string"},"apiKey":{"$ref":"#/k"}}
                properties:¶  password:¶    type: string¶  token:¶    type: string
                {"token":null,"password":"","secret":false,"credentials":{},"passwords":[]}
                {"max_tokens":4096,"total_tokens":123456,"tokenCount":7,"token_type":"Bearer","secrets":3}
                {"token":"hello","logprob":-0.1,"tokens":["a","b"],"eos_token":"</s>"}
                {"passwordChangedAt":"2024-05-01T10:00:00Z","password_policy":"strict","hasPassword":"y"}
                {"nextPageToken":"§","next_token":"§","continuationToken":"§","cursor":"§","NextToken":"§"}
                GET /a?pageToken=§&page_token=§&max_tokens=5
                {"key":"§","publicKey":"§","idempotency_key":"§","author":"§","monkey":"§","bypass":"§"}
                {"secretName":"db","secret_id":"§","token_url":"https://example.com/token"}
                {"cookie":"^0.7.1","@octokit/auth-token":"^4.0.0","registry-auth-token":"5.0.2"}
                {"node_modules/auth-token":{"version":"1.0.0"},"/oauth/token":{"post":{}}}
                password: ${DB_PASSWORD}¶token: ${{ secrets.TOKEN }}¶secret: "{{ .Values.secret }}"
                password=********¶Credentials=[PROTECTED]
                DB_PASSWORD=¶DB_USER=ann
                password= user=ann
                PWD=/home/ann¶OLDPWD=/tmp¶PASSWORD_FILE=/run/secrets/db¶TOKEN_TTL=3600
                arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-AbC123
                sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
                123e4567-e89b-12d3-a456-426614174000
                http://example.com:8080/users/ann@example.com ssh://git@example.com:22/a http://[::1]:80/a@b
                postgres://ann:${DB_PASSWORD}@db/shop
                task-management-and-risk-assessment-framework sk-learn-is-a-library npm_config_registry
                mysql -u root -p shop¶mkdir -pv a¶docker run -u 1000:1000 app
                <a accesskey="n" href="next.html">
                token = line[start:pos]¶auth = auth.substring(0,i);¶token = Name.Variable
                password = (char[]) state.get(PWD);¶passwd = passwd + suffix
                for (Credential credential : context.credentials) {
                options = {¶  idToken: identityToken,¶  "request_token": None,¶}
                scopes: secrets:admin¶private_key: certs/server.pem
                """);
    }
}
