//! Finds passwords that only their place in a command line, or in a well-known file, gives away.

use super::keys::listed;
use super::looks;
use super::shapes::Found;

/// Programs that are handed a password with no telling flag, or with one that means something else elsewhere.
const PASSWORD_TAKERS: &str = "chpasswd passwd smbpasswd htpasswd sshpass redis-cli valkey-cli mongo mongosh sqlcmd \
    ldapsearch ldapadd ldapmodify ldapwhoami rabbitmqctl cmdkey net net.exe";
const PASSWORD_FLAGS: &str = "-a -p -w";
const ORACLE_LEAD_INS: [&str; 2] = ["jdbc:oracle:", "sqlplus "];

pub(super) fn find(text: &str, found: Found<'_>) {
    let mut found = |part: &str| {
        if !looks::is_stand_in(part) && !looks::is_reference(part) && !part.starts_with('$') {
            let start = part.as_ptr() as usize - text.as_ptr() as usize;
            found(start..start + part.len());
        }
    };
    for line in text.lines() {
        if line.contains(' ') {
            in_arguments(line, &mut found);
        }
        pgpass_password(line).or_else(|| oracle_password(line)).into_iter().for_each(&mut found);
    }
}

fn in_arguments(line: &str, found: &mut dyn FnMut(&str)) {
    let words = || line.split([' ', '\t', '"', '\'']).filter(|word| !word.is_empty());
    let programs = || words().map(|word| word.rsplit('/').next().unwrap_or(word));
    let takes_password = programs().any(|word| word.len() <= 12 && listed(PASSWORD_TAKERS, word));
    let takes_pairs = takes_password && programs().any(|word| word == "chpasswd");
    let mut previous = "";
    for word in words() {
        match (word.strip_prefix("-p"), word.split_once(':')) {
            // MySQL's `-pPASSWORD`.
            (Some(attached), _) if !previous.is_empty() && looks::is_mixed(attached.as_bytes()) => found(attached),
            (_, Some((_, password))) if takes_pairs => found(password),
            _ if !takes_password || word.starts_with(['-', '/']) => {}
            _ if listed(PASSWORD_FLAGS, previous) && looks::is_unlike_prose(word) => found(word),
            _ if looks::is_mixed(word.as_bytes()) => found(word),
            _ => {}
        }
        previous = word;
    }
}

/// `host:port:database:user:password`.
fn pgpass_password(line: &str) -> Option<&str> {
    let fields = |word: &'_ str| word.splitn(5, ':').filter(|field| !field.is_empty()).count();
    line.split([' ', '"', '\'']).find_map(|word| {
        let (port, rest) = word.split_once(':')?.1.split_once(':')?;
        let is_port = port == "*" || (4..=5).contains(&port.len()) && port.parse::<u16>().is_ok();
        let password = rest.splitn(3, ':').nth(2).filter(|_| is_port && fields(word) == 5)?;
        // An IPv6 address starts the same way.
        (!password.contains(':') || !word.bytes().all(|byte| byte.is_ascii_hexdigit() || b":/".contains(&byte)))
            .then_some(password)
    })
}

/// `user/password@database`.
fn oracle_password(line: &str) -> Option<&str> {
    let (login, _) = line.rsplit_once('@')?;
    let (_, login) = ORACLE_LEAD_INS.iter().find_map(|lead_in| login.split_once(lead_in))?;
    let (_, password) = login.split_once('/')?;
    Some(password).filter(|password| !password.contains(' '))
}
