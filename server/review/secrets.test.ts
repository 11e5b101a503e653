import { describe, expect, test } from 'vitest';
import { redactSecrets, secretIn } from '../../shared/text/secrets.ts';
import { Chat } from '../testing/chat.ts';
import { armour, GROQ_KEY, noise } from '../testing/credentials.ts';
import { Desk } from '../testing/desk.ts';

const lines = (text: string): string[] => text.trim().split(/\n\s*/);

/** `§` in the frame stands for the secret. */
function expectRedacted(frame: string, secret: string): void {
  const [text, stored] = [frame.split('§').join(secret), frame.replaceAll('§', '[redacted]')];
  expect(redactSecrets(text)).toBe(stored);
  expect(secretIn(text)).not.toBeNull();
  expectKept(stored);
}

function expectKept(text: string): void {
  expect([redactSecrets(text), secretIn(text)]).toEqual([text, null]);
}

describe('tokens', () => {
  const prefixes =
    `sk- sk-ant-api03- ghp_ github_pat_ gho_ ghu_ ghs_ ghr_ xapp-1- xoxb- xoxp- AIza pplx- fal_ fc- bb_live_
    gAAAA sk_live_ sk_test_ rk_live_ SG. hf_ r8_ npm_ pypi- dop_v1_ doo_v1_ am_ sk_ tvly- tvly-dev- exa_ gsk_ syt_
    retaindb_ hsk- mem0_ brv_ xai- ntn_ fw- fw_ fpk_ glpat- whsec_`.split(/\s+/);

  test.each(prefixes)('a key that begins with %s is redacted', (prefix) => {
    for (const frame of ['Use §.', '密钥是§。', '{"a":"one\\n§"}', '(§)'])
      for (const length of [32, 52]) expectRedacted(frame, prefix + noise(length, prefix));
  });

  test.each([
    ['Telegram', 'The bot has §, I think', `123456789:${noise(35)}`],
    ['Telegram', 'https://api.telegram.org/bot§/getMe', `7123456789:AA-${noise(30)}_x`],
    ['Discord', 'Log in with §.', [24, 6, 38].map((length) => noise(length)).join('.')],
    ['SendGrid', 'Send with §.', `SG.${noise(22)}.${noise(43)}`],
    ['AWS', 'The id is §', `AKIA${noise(16).toUpperCase()}`],
    ['a web token', 'Cookie §', `eyJ${noise(20)}.${noise(60)}.${noise(43)}`],
    ['a Slack webhook', 'https://hooks.slack.com/services/T01/B02/§', noise(24)],
    ['a Discord webhook', 'https://discord.com/api/webhooks/1234567890/§', noise(68)],
  ])('the token of %s is redacted in %j', (_, frame, secret) => expectRedacted(frame, secret));
});

test.each([
  ['ftp://ada:§@files.invalid/a', 'pw'],
  ['ftp://ada:§@files.invalid', 'x'],
  ['ftp://ada:§@files.invalid', "it's"],
  ['https://a.invalid/?a=1;token=§&user[password]=§&auth=§', 'letmein'],
  ['GROQ_KEY=§', noise(24)],
  ['pwd: §', 'Your1Secret!'],
  ['redis://:§@cache.invalid:6379', '7'],
  ['amqp://ada:§@queue.invalid', 'guest'],
  ['postgres://ada:§@db.invalid:5432/shop?user=a@b.invalid', 'p@ss:w/rd#1'],
  ['https://ada%40mail.invalid:§@dav.invalid', '50%25off'],
  ['https://ada@mail.invalid:§@dav.invalid', '$unshine99'],
  ['git clone https://§@git.invalid/a.git', noise(20)],
  ['https://§:x-oauth-basic@git.invalid', '9f86d081884c7d659a2feaa0c55ad015'],
  ['See https://a.invalid/v1?q=tea&api_key=§&page=2.', 'abc'],
  ['(https://a.invalid/?password=§)', 'letmein'],
  ['https://a.invalid/cb#access_token=§&state=1', noise(12)],
  ['https://a.invalid/cb?code=§', noise(20)],
  ['GET /maps?key=§ HTTP/1.1', noise(24)],
  ['https://a.invalid/f?X-Amz-Signature=§', '9f86d081884c7d659a2f'],
  ['Server=db;Uid=ada;Pwd=§;Port=1', 'letmein'],
  ['My password is §.', 'hunter2hunter2'],
  ['password=§', 'pa$$w0rd'],
  ['password: §', '$uperS3cret'],
  ['password: §', '$ecret123'],
  ['password = §', '100%Secure'],
  ['PASSWORD=§', '%Tr0ub4dor'],
  ['password=§', 'Summer(2024)'],
  ['password=§', 'ada.lee1990'],
  ['password=§ next', 'ab,cd;12x'],
  ['export DB_PASSWORD=§', 'letmein'],
  ['The passcode is §', '48213377'],
  ['**Password:** `§`', 'hunter22'],
  ['"password"  =>  "§",', 'blue42 horse'],
  ['{\\"token\\":\\"§\\"}', noise(20)],
  ['SECRET_KEY_BASE=§', noise(40)],
  ['token = os.getenv("T") or ""; api_key = "§"', noise(30).replace(/\d/g, 'q')],
  ['login --password § --quiet', 'hunter22'],
  ['curl -s -u ada:§ https://a.invalid', 'pw'],
  ['mysql -u root -p§ shop', 'hunter'],
  ["sshpass -p '§' ssh box", 'hunter'],
  ['Authorization: Basic §', 'YWRhOnB3'],
  ['-H "Authorization: Token §"', noise(16)],
  ['Send Bearer §', noise(32)],
  ['mysql -e "use a; show tables" -p§', 'hunter'],
  ['password: §', 'galaxy-s8'],
  ['password: §', 'changeme123'],
  ['ftp://ada:§@files.invalid', 'wish_u_were_here1'],
  ['secret=§', 'Sunshine!'],
  ['password=§', '@i2S5vq3ilcuCe(mR^dG'],
  ['secret=§', 'p970&LQLz9poo(mnrJhx'],
  ['postgres://ada:§@db.invalid', '8)SwDxtBprj8'],
  ['Send Bearer §', 'jxdhaqionjcogoh036ib'],
])('%j hides %j', expectRedacted);

test.each([
  ['{"password": "§"}', 'correct horse battery'],
  ['{\\"db_password\\":\\"§\\"}', 'letmein'],
  ["connect(passphrase='§')", 'Purple Monkey Dishwasher'],
  ['My password is “§”.', 'the cat sat down'],
  ['{"password": "§"}', 'my 2 dogs'],
  ['password: §', 'my_dog_rex'],
  ['user: bob\npassword: §\nport: 1', 'correct-horse-battery'],
  ['The password is §, I think', 'Blue_Moon'],
  ['db.password=§', 'my_dog_rex'],
])('a password of plain words goes from %j: %j', expectRedacted);

test.each(
  lines(`
    api_key: str = "§"
    api_key:str="§"
    def f(token: Optional[str] = '§'):
    secret: str | None = "§"
    const apiKey: string = '§';
    const API_KEY: &'static str = "§";
    val password: String? = "§"
    var apiKey string = "§"
    char password[] = "§";
    api_key: SecretStr = SecretStr("§")
    api_key: str = Field(default="§")
    secret: bytes = b"§"`),
)('a typed declaration loses its credential: %s', (frame) => expectRedacted(frame, noise(32)));

test.each(
  lines(`
    CREATE USER bob WITH PASSWORD '§';
    alter role bob login encrypted password '§' valid until 'infinity'
    CREATE LOGIN bob WITH PASSWORD = N'§'
    CREATE USER 'bob'@'%' IDENTIFIED BY '§';
    alter user bob identified with mysql_native_password by "§";
    grant all on a.* to bob identified by '§'
    CREATE USER bob IDENTIFIED BY §;
    SET PASSWORD FOR bob = PASSWORD('§');
    docker login -u bob -p § registry.invalid
    podman login -p '§' --username bob
    helm registry login r.invalid -u bob -p=§
    mongosh -u bob -p §
    redis-cli -h cache -a § ping
    sqlcmd -U sa -P §`),
)('a statement or command loses its password: %s', (frame) => {
  for (const password of ['Xk29fjq0zP', 'tiger']) expectRedacted(frame, password);
});

test.each(
  lines(`
    {"password": "Enter your password"} {"password": "must be at least 8 characters"} {"password": "Mot de passe"}
    {"password": "string"} {"password": ""} {"password": "your password here"} {"password": "<a long phrase>"}
    {"forgot_password": "send me a link"} {"password": "{{ vault pw }}"} and the password is "wrong"
    input("Password: ") or print("password:", pw, "ok") or "password=" + pw + " and"
    password: hashed_password
    password: user_input
    password: Uint8Array, the password is base64-encoded, password: sha256 and password = creds_v2
    password = my_dog_rex
    login({ password: from_vault, user }) or connect(password=from_vault)
    The password is case-sensitive. Password: auto-generated. Password: out-of-date. Password: one-time-only
    api_key: str = os.environ["K1"]; token: str = "$TOKEN"; password: str = ""; api_key: str = Field(alias="k1_name")
    WITH PASSWORD '$DB_PASS', WITH PASSWORD '%s', WITH PASSWORD :pw, IDENTIFIED BY ?, IDENTIFIED BY 'new_password'
    Rows are identified by 'id', a USER IS IDENTIFIED BY EMAIL, and we create user records identified by email.
    docker login -u bob -p $TOKEN; docker login -u bob --password-stdin; docker login && docker run -p 8080:80 web
    The docker login -p flag is unsafe. After docker login run it with -p 8080:80. Run mongod -p 27017.
    docker login -u bob -p <password> or docker login -u USER -p PASSWORD
    Design token: color-primary-500
    The colour token is brand-blue-600, the token: --spacing-4 and {"token": "font.size.200"}`),
)('%j is code, a label or prose', expectKept);

test.each([
  ['token: §', 'dev-shop-2024'],
  ['password: §', 'color-primary-500'],
  ['Design token: §', noise(32)],
  ['"token: §" was sent', `${noise(31)}=`],
])('what only resembles a design token or a type goes from %j: %j', expectRedacted);

test.each(
  lines(`
    http://localhost:3000/@ada and https://a.invalid:8443?to=ada@b.invalid and http://[::1]:80/a@b
    ssh://git@git.invalid:22/a.git, ssh://deploy2024@box and sftp://christopher.robinson@box
    https://git.invalid/a/commit/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b?ref=9f86d081884c7d659a2f
    20260310:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b
    https://a.invalid/?key=name&code=404&session=morning&author=ada1990&max_tokens=4096&auth=true
    sk-learn-pipeline-configuration, pypi-publish-action-v2, fc-internazionale and task-0123456789abcdef
    npm_config_registry, hf_hub_download, am_i_authorized_here, sk_buff_head_init and mem0_integration
    applicationContextProvider.shared.registerDefaultEventListenersOnce()
    arn:aws:iam::123456789012:role-for-the-nightly-backup-of-the-shop
    The secret is patience! The token is base64-encoded, and the secret is 256-bit.
    Bearer authentication/authorization is on. Authorization: required for all.`),
)('%j holds no credential', expectKept);

test.each(
  lines(String.raw`
    API_KEY=$OPENAI_API_KEY
    export TOKEN="${'$'}{GH_TOKEN}" SECRET=$S3_SECRET password=$dbPassword token=$token2
    PASSWORD=${'$'}{DB_PASSWORD:-} TOKEN=${'$'}{TOKEN:?missing1} SECRET=$PREFIX$SUFFIX
    $env:API_KEY = $env:OPENAI_KEY2; set PASSWORD=%DB_PASS% TOKEN=!MY_TOKEN!
    TOKEN=$(cat ~/.token2) PASSWORD=${'`'}pass show db1${'`'}
    token: ${'$'}{{ secrets.S3_TOKEN }} password: "{{ vault_db1 }}" secret=#{ENV['K1']} password=%(db_pw1)s
    API_KEY=<your-key-1> API_KEY=YOUR_API_KEY_1 token=sk-your-api-key-goes-here PASSWORD=******** token=ghp_xxxxxxxxxxxxxxxxxxxxxxxx
    private_key: ~/.ssh/id_ed25519 and secret=/run/secrets/db1 and PASSWORD=op://vault/db1/password
    password: !secret db2, PASSWORD=db_password API_KEY=@API_KEY@ PASSWORD=$DbPassword2 PASSWORD=%PW:~0,5% PWD=/Users/ada
    mysql -p$PW; curl -u user:password a.invalid
    secret = base64.b64decode(blob)
    token = jwt.encode(payload, key1); password = sha256(raw).hexdigest(); secret = parts[1]
    apiKey: process.env.S3_KEY!, token = self.oauth2_token, secret: Uint8Array, token = auth0Token
    password = request.form.pass1; token = std::env::var("K1")?; secret = $this->config->secret2
    if token == token2 or password != password2: pass
    postgres://ada:$DB_PASSWORD@db/a postgres://$USER:${'$'}{PASS}@db mysql://a:%DB_PASS%@db https://a:<password>@b https://a:{pw}@b
    postgres://user:password@host/db https://$GITHUB_TOKEN@git.invalid redis://:****@cache
    https://a.invalid/?api_key=$API_KEY&token={token}&password=<password>&key=YOUR_API_KEY&secret=...
    curl -u ada:$PASS a.invalid; curl -u "$USER:$(pass show a)" a.invalid; mysql -u root -p"$MYSQL_PWD" shop
    Authorization: Bearer $OPENAI_API_KEY_FOR_PRODUCTION or Bearer YOUR_ACCESS_TOKEN_GOES_HERE`),
)('%j only stands for a secret', expectKept);

describe('private keys', () => {
  const body = [noise(64, 'a'), noise(64, 'b'), 'Zm9v'];
  const rsa = [armour('BEGIN'), ...body, armour('END')];
  const encrypted = [armour('BEGIN'), 'Proc-Type: 4,ENCRYPTED', 'DEK-Info: AES-128-CBC,0A1B2C3D', '', ...rsa.slice(1)];
  const pgp = 'PGP PRIVATE KEY BLOCK';

  test.each([
    ['plain', rsa],
    ['encrypted', encrypted],
    ['PGP', [armour('BEGIN', pgp), 'Version: GnuPG v2', 'Comment: my key', '', ...body, '=Ab1c', armour('END', pgp)]],
    ['cut off', rsa.slice(0, 3)],
  ])('a key that is %s goes, however its lines are joined, and the prose stays', (_, key) => {
    for (const joint of ['\n', '\r\n', ' ', '\\n', '\n> ', '\\n" +\n  "'])
      expectRedacted('Here: §\nThanks. I fly on 3 May.', key.join(joint));
  });

  test('prose that names the first and last line of a key stays', () => {
    expectKept(`It starts ${armour('BEGIN')} and so on. I fly on 3 May.`);
    expectKept(`It starts ${armour('BEGIN')} and ends ${armour('END')}.`);
  });

  test("a key goes from among a log's lines, without its first line, and from a PuTTY file", () => {
    expectRedacted(`09:00 app: ${armour('BEGIN')}\n09:00 app: §\n09:00 app: ${armour('END')}`, noise(64));
    expectRedacted(`The rest:\n§\n${armour('END')}`, noise(64));
    expectRedacted('Private-Lines: 2\n§\nPrivate-MAC: 00', body.slice(0, 2).join('\n'));
  });
});

test('a turn is stored without its credential, and a conclusion that names a variable does not wait', async () => {
  const desk = new Desk();
  const chat = new Chat(desk);
  const content = 'Sets API_KEY=$OPENAI_API_KEY';
  expect(await chat.tool('memory_conclude', { content })).toMatchObject({ status: 'applied' });
  await chat.turn(`${content}, not ${GROQ_KEY}`);
  expect(desk.rows().messages?.join()).toContain(`${content}, not [redacted]`);
});
