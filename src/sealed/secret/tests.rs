use serde_json::json;

use super::key_role::SIGNATURE_KEY;
use super::*;

const SECRET: &str = "Zq7-fake/Pw9";

fn masker(file: &str) -> Masker {
    let mut gatherer = Gatherer::default();
    gatherer.scan_file(&file.into(), &mut |kind| {
        if kind == "acme:index:Vault" { vec!["unseal".into()] } else { Vec::new() }
    });
    gatherer.finish()
}

fn marked(value: serde_json::Value) -> serde_json::Value {
    json!({SIGNATURE_KEY: "1b47061264138c4ac30d75fd1eb44270", "plaintext": value.to_string()})
}

fn value(masker: &Masker, text: &str) -> String {
    masker.show(&Quote::value(text)).into()
}

fn knowing(secrets: &[&str]) -> Masker {
    masker(&json!({"list": secrets.iter().map(|secret| marked(json!(secret))).collect::<Vec<_>>()}).to_string())
}

#[test]
fn gathers_from_json() {
    let files = [
        json!({"a": marked(json!(SECRET))}),
        json!({"a": marked(json!({"b": [{"c": SECRET}]}))}),
        json!({"a": marked(json!(json!({"b": SECRET}).to_string()))}),
        json!({"a": marked(json!(format!("HOST=db\nOTHER={SECRET}\n")))}),
        json!({"__inputs": marked(json!({"b": marked(json!(SECRET))}))}),
        json!({"a": {"ciphertext": "IlpxNy1mYWtlL1B3OSI="}}),
        json!({"config": {"shop:dbPassword": SECRET}}),
        json!({"env": [{"value": SECRET, "name": "API_TOKEN"}]}),
        json!({"data": {"a": "WnE3LWZha2UvUHc5"}, "kind": "Secret"}),
        json!({"outputs": {"unseal": SECRET}, "type": "acme:index:Vault"}),
        json!({"inputs": {"seed": SECRET}, "outputs": {"seed": "[secret]"}}),
        json!({"inputs": {"a": {"seed": SECRET}}, "outputs": {"a": {"seed": "[secret]"}}}),
        json!({"a": marked(json!({"clientId": SECRET}))}),
        json!({"oldState": {"inputs": {"seed": SECRET}}, "newState": {"inputs": {"seed": "[secret]"}}}),
        json!({"instances": [{"attributes": {"result": SECRET}}], "type": "random_password"}),
        json!({"type": "vault:kv/secretV2:SecretV2", "inputs": {"dataJson": json!({"a": SECRET}).to_string()}}),
        json!({"args": ["serve", "--password", SECRET]}),
        json!({"args": ["redis-server", "--requirepass", SECRET]}),
        json!({"command": ["curl", "-u", format!("admin:{SECRET}"), "https://example.com"]}),
        json!({"command": ["redis-cli", "-a", SECRET]}),
        json!({"custom_header": [{"name": "X-Origin-Verify", "value": SECRET}]}),
        json!({"variables": {"db_password": {"value": SECRET}}}),
        json!({"outputs": {"x": {"value": SECRET, "sensitive": true}}}),
        json!({"password": {"constant_value": SECRET}}),
        json!({"parameter": {"type": "SecureString", "value": SECRET}}),
        json!({"definitions": json!([{"environment": [{"name": "DB_PASS", "value": SECRET}]}]).to_string()}),
        json!({"userData": "ZXhwb3J0IERCX1BBU1NXT1JEPVpxNy1mYWtlL1B3OQo="}),
    ];
    for file in files {
        for text in [file.to_string(), format!("{file:#}")] {
            assert_eq!(value(&masker(&text), SECRET), MASK, "{text}");
        }
    }
}

#[test]
fn a_copy_of_a_harmless_object_is_judged_where_it_stands() {
    let object =
        |seed: &str| json!({"colour": "a shade that makes the object long enough to be remembered", "seed": seed});
    let (plain, masked) = (object(SECRET), object("[secret]"));
    let files = [
        json!([{"a": plain}, {"password": plain}]),
        json!([{"a": plain}, {"outputs": {"unseal": plain}, "type": "acme:index:Vault"}]),
        json!([{"a": plain}, {"data": plain, "kind": "Secret"}]),
        json!([{"a": plain}, {"sensitive": true, "value": plain}]),
        json!([{"a": plain}, {"inputs": {"a": plain}, "outputs": {"a": "[secret]"}}]),
        json!([{"a": masked}, {"inputs": {"a": plain}, "outputs": {"a": masked}}]),
    ];
    assert_eq!(value(&masker(&json!([{"a": plain}, {"b": plain}]).to_string()), SECRET), SECRET);
    for file in files {
        assert_eq!(value(&masker(&file.to_string()), SECRET), MASK, "{file}");
    }
}

#[test]
fn gathers_from_text_and_hides_the_shape_itself() {
    let texts = [
        "postgres://app:@@@db:5432/shop",
        "app:@@@tcp(db:3306)/shop",
        "Server=db;User Id=app;Password=@@;Encrypt=true",
        "https://a.blob.core.windows.net/c?sv=2024&sig=@@&se=1",
        "Authorization: Bearer @@",
        "export DB_PASSWORD='@@'",
        "users:\n- user:\n    token: @@\n",
        "  - name: DB_PASSWORD\n    value: @@\n",
        "password: |\n  @@\nnext: 1",
        "  ~ password: \"old\" => \"@@\"",
        "  ~ password = \"@@\" -> (known after apply)",
        "mysql --password @@ --host db",
        "mysql -u root -p@@ shop",
        "curl -u admin:@@ https://example.com",
        "echo 'root:@@' | sudo chpasswd",
        "redis-cli -h cache -a @@ ping",
        "net user admin @@ /add",
        "url jdbc:oracle:thin:app/@@@db:1521/shop",
        "echo db.internal:5432:shop:app:@@ > ~/.pgpass",
        "POST https://events.pagerduty.com/integration/@@",
        "ENV DB_PASSWORD @@",
        "return ['password' => '@@'];",
        "define('DB_PASSWORD', '@@');",
        "<entry key=\"db.password\">@@</entry>",
        "mysql -u root -p'@@' shop",
        "kind: Secret\nstringData:\n  shop: @@\n",
        "password = <<EOT\n@@\nEOT",
        "CREATE ROLE app PASSWORD '@@';",
        "<password>@@</password>",
        "error: 400: {\\\"clientSecret\\\":\\\"@@\\\"}",
        "login failed with password: @@, retrying",
        "-----BEGIN RSA PRIVATE KEY-----\nAAAAB3NzaC1yc2E\n@@\n-----END RSA PRIVATE KEY-----",
        "{\"a\": [{\"password\": \"@@",
    ];
    for text in texts.map(|text| text.replacen("@@", SECRET, 1)) {
        assert_eq!(value(&masker(&text), SECRET), MASK, "{text}");
        assert_eq!(value(&masker(&json!({"a": text}).to_string()), SECRET), MASK, "in a string: {text}");
        assert!(!value(&Masker::default(), &text).contains("fake"), "shown: {text}");
    }
}

#[test]
fn knows_tokens_by_their_start() {
    let tail = "FAKE0fake1FAKE2fake3FAKE4fake5FAKE6fake7";
    for start in ["ghp_", "AKIA", "xoxb-", "sk_live_", "pul-", "eyJhbGciOiJub25lIn0.e30.", "abc8Q~"] {
        assert_eq!(value(&Masker::default(), &format!("use {start}{tail} here")), "use [secret] here");
    }
}

#[test]
fn hides_every_spelling() {
    let masker = knowing(&["p@ss \"wörd\"\\<9>", "first-line-1\nsecond-line-2", "abcdef12", "ef12ghij"]);
    for copy in [
        r#"p@ss \"w\u00f6rd\"\\\u003c9\u003e"#,
        r#"p@ss \\\"wörd\\\"\\\\<9>"#,
        "p%40ss+%22w%C3%B6rd%22%5C%3C9%3E",
        "p@ss\n│   \"wörd\"\\<9>",
        "dXNlcjphYmNkZWYxMg==",
        "second-line-2",
        "first-line-1 second-line-2",
        "abcdef12ghij",
    ] {
        assert_eq!(value(&masker, &format!("({copy})")), "([secret])", "{copy}");
    }
    assert_eq!(value(&masker, "second-lin..."), "[secret]...");
    let filler = "é ".repeat(21_844);
    assert_eq!(value(&masker, &format!("{filler}abc%64ef12 {filler}")), format!("{filler}{MASK} {filler}"));
}

#[test]
fn leaves_what_is_ordinary() {
    let subscription = "0a1b2c3d-1111-2222-3333-444455556666";
    let file = json!({
        "subscriptionId": marked(json!(subscription)),
        "owner": marked(json!("123456789012")),
        "__inputs": marked(json!({"accountName": "orders-2024", "note": "team-7-store"})),
        "id": "orders-db",
        "block": marked(json!({"name": "orders-db", "a": "us-east-1", "b": "Standard_LRS", "c": "10.0.0.0/16"})),
        "secret": {"secretName": "orders-tls"},
        "password": {"references": ["random_password.db.result", "random_password.db"]},
        "propertyDependencies": {"password": ["urn:pulumi:dev::shop::random:index:RandomPassword::db"]},
        "secrets": [{"name": "DB_PASSWORD", "valueFrom": "arn:aws:secretsmanager:us-east-1:123456789012:secret:db-1"}],
        "pin": marked(json!("12345")),
    });
    let masker = masker(&file.to_string());
    for text in [
        &format!("/subscriptions/{subscription}"),
        "orders-2024 team-7-store orders-db us-east-1 Standard_LRS 10.0.0.0/16 orders-tls 123456 1.12345",
        "random_password.db",
        "urn:pulumi:dev::shop::random:index:RandomPassword::db",
        "arn:aws:secretsmanager:us-east-1:123456789012:secret:db-1",
        "ExpiredToken: The security token included in the request is expired",
        "error reading secret: AccessDenied",
        "redis-cli -h cache-prod1 -p 6379 ping",
        "allow 2001:4860:4860:0:0:0:0:8888 and 2600:1901:0:1::/64",
        "+ random:index:RandomPassword: (create)",
        "password = (sensitive value)",
        "12:   password = random_password.db.result",
        "https://example.com:8443/users/a@example.com",
        "npm_registry_proxy_cache_bucket_for_builds",
        "Basic authentication is off",
    ] {
        assert_eq!(value(&masker, text), text);
    }
}

#[test]
fn a_plain_word_stays_in_types() {
    let masker = knowing(&["postgres", "cluster"]);
    let resource = |urn: &str| String::from(masker.show(&Quote::resource(urn)));
    let kept = "urn:pulumi:dev::shop::aws:rds/cluster:Cluster::postgres";
    assert_eq!(resource(kept), kept);
    assert_eq!(resource("aws_rds_cluster.a[\"cluster\"]"), "aws_rds_cluster.a[\"cluster\"]");
    assert_eq!(value(&masker, "refused cluster today"), "refused [secret] today");
    assert_eq!(value(&masker, "postgres"), MASK);
    assert_eq!(value(&masker, "postgres://db/clusters"), "postgres://db/clusters");
}

#[test]
fn a_message_that_opens_with_part_of_a_urn_is_no_type() {
    let shown = value(&knowing(&["dragonfly"]), "urn:pulumi:dev::shop::aws:rds… refused the password dragonfly");
    assert!(shown.ends_with(MASK), "{shown}");
}

#[test]
fn a_word_ends_at_any_escape() {
    let masker = knowing(&["dragonfly"]);
    for escape in [
        r"\u003e",
        r"\\u003e",
        r"\ud83d\ude0a",
        r"\U0001f60a",
        r"\x3e",
        r"\n",
        r"\\t",
        "%3A",
        "%4A",
        r"\u006a",
        "%253A",
        "%25253a",
        "%C3%AA",
        "%5Cn",
        "%5Cu003e",
        r"\u00253A",
        "\u{1b}[0m",
        r"\u001b[1;31m",
    ] {
        for copy in ["dragonfly", "dragon%66ly"] {
            // Some escapes look generated, and go into the hole. Only a copy gets the mask here.
            let quote = Quote::value(format!("user{escape}{copy}{escape}host"));
            let shown = masker.show_with_tickets(&quote, |_| String::new());
            assert!(shown.contains(MASK) && !shown.contains("dragon"), "{escape}: {shown:?}");
        }
    }
    for longer in ["snapdragonfly", "dragonflying", "%3Asnapdragonfly"] {
        assert_eq!(value(&masker, longer), longer);
    }
}

#[test]
fn only_a_real_arn_shows_a_secret_account() {
    let masker = masker(&json!({"password": marked(json!("493817265049"))}).to_string());
    for start in ["role \"arn:aws-cn:sqs:cn-north-1:", r"denied\narn:aws:logs:*:", "arn:aws:iam::"] {
        let arn = format!("{start}493817265049:jobs");
        assert_eq!(value(&masker, &arn), arn);
    }
    for start in [
        "warn:db:login:pin:",
        "learn:aws:iam::",
        "role_arn:aws:iam::",
        "bad arn: retry: login: pin:",
        "arn:db:login:pin:",
        "arn:aws:iam is wrong: the pin is:",
    ] {
        assert_eq!(value(&masker, &format!("{start}493817265049")), format!("{start}{MASK}"));
    }
}

#[test]
fn hides_what_looks_generated() {
    for token in [
        "9f86d081884c7d659a2feaa0c55ad015",
        "q3Zk+8vN/xT1bWm6RyC0dA==",
        "q3Zk-8vN_xT1bWm6RyC0dA",
        "JBSWY3DPEHPK3PXP",
        "3f2b8c1e-7a4d-4e9b-b5c6-0d1e2f3a4b5c",
        "k#9Lp!2x$Qm7",
        "xK9mQ2vL",
        "7GX2-QK9D-M4ZT-8WB3",
    ] {
        for text in ["@@", "deploy --with @@ now", "https://example.com/hook/@@/send", "<value>@@</value>"] {
            assert_eq!(value(&Masker::default(), &text.replace("@@", token)), text.replace("@@", MASK), "{token}");
        }
    }
}

#[test]
fn shows_what_is_known_to_be_public() {
    let masker = masker(&json!({"zoneId": "Z0812345XK9QW2LMN7PB", "secretId": "Z0812345XK9QW2LMN7PC"}).to_string());
    assert_eq!(value(&masker, "Z0812345XK9QW2LMN7PC"), MASK);
    for text in [
        "Z0812345XK9QW2LMN7PB_www_A",
        "sg-0a1b2c3d4e5f67890 logs-4f2a9c1 Standard_D2s_v3 2024-05-01T10:00:00Z",
        "arn:aws:kms:us-east-1:123456789012:key/3f2b8c1e-7a4d-4e9b-b5c6-0d1e2f3a4b5c",
        "app@sha256:9f86d081884c7d659a2feaa0c55ad015",
        "RequestID: 3f2b8c1e-7a4d-4e9b-b5c6-0d1e2f3a4b5c, https://d2x9k4q7zt1bwm.cloudfront.net/",
    ] {
        assert_eq!(value(&masker, text), text);
    }
}

#[test]
fn an_id_is_known_whole_though_it_begins_like_its_neighbour() {
    let ids = ["acme:vault:Xk29fQ7zLp4WbT8m", "acme:vault:Xk29fQ7zR5vNc3Hd"];
    let masker = masker(&json!([{"id": ids[0]}, {"id": ids[1], "note": "Jw6Ty3Bq9Zs2Mf8K"}]).to_string());
    for shown in ["Xk29fQ7zLp4WbT8m", "Xk29fQ7zR5vNc3Hd"] {
        assert_eq!(value(&masker, shown), shown);
    }
    assert_eq!(value(&masker, "Jw6Ty3Bq9Zs2Mf8K"), MASK);
}

#[test]
fn no_copy_of_a_marked_secret_gets_a_ticket() {
    let masker = knowing(&["https://example.com/hook/Zq7Ln0sA6lQeuJl7", "Xk4vB9qT2mWz7RcY", "4821"]);
    for copy in
        ["Zq7Ln0sA6lQeuJl7", "xk4vb9qt2mwz7rcy", "Xk4vB9qT2m", "586b34764239715432", "Xk4vB9qT2mWz7RcY-9fK2", "4821"]
    {
        assert_eq!(&*masker.show_with_tickets(&Quote::value(copy), |_| "offered".to_owned()), MASK, "{copy}");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..Default::default()
    })]

    #[test]
    fn no_text_panics(
        text in r#"(password|"value"|"name"|"plaintext"|"inputs"|://|-----|BEGIN PRIVATE KEY| => |\\u|d83d|%2|eyJ|[é│"'\\{}\[\]:=@<>|;& \na-c1]){0,40}"#
    ) {
        value(&masker(&text), &text);
    }
}

#[test]
fn a_copy_is_hidden_in_another_case_and_in_numeric_entities() {
    let masker = knowing(&[r"Tall'ship&\novi <mast"]);
    for copy in [r"TALL'SHIP&\NOVI <MAST", r"tall'ship&\novi <mast", "Tall&#39;ship&#38;&#92;novi &#60;mast"] {
        assert_eq!(value(&masker, &format!("refused {copy} today")), format!("refused {MASK} today"));
    }
}

#[test]
fn a_generated_password_is_hidden_to_its_end_and_a_cookie_is_no_id() {
    let masker = knowing(&[]);
    assert_eq!(value(&masker, "qyXj7zzRuKA5~go-^id~"), MASK);
    assert_eq!(value(&masker, "kcvMJ!data_wxDQB_hq"), MASK);
    assert_eq!(value(&masker, "sid=kkWuzRj5joXBu6oUcn2KzPw9; Secure"), format!("sid={MASK}; Secure"));
}
