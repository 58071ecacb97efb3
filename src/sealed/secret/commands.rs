//! Finds passwords that only their place in a command line, or in a well-known file, gives away.

use std::ops::Range;

use super::keys::listed;
use super::looks;
use super::shapes::range_in;

/// Programs that are handed a password with no telling flag, or with one that means something else elsewhere.
#[rustfmt::skip]
const PASSWORD_TAKERS: &[&str] = &[
    "chpasswd", "passwd", "smbpasswd", "htpasswd", "sshpass", "redis-cli", "valkey-cli", "mongo", "mongosh", "sqlcmd",
    "ldapsearch", "ldapadd", "ldapmodify", "ldapwhoami", "rabbitmqctl", "cmdkey", "net", "net.exe",
];
const PASSWORD_FLAGS: &[&str] = &["-a", "-p", "-w"];
const ORACLE_LEAD_INS: [&str; 2] = ["jdbc:oracle:", "sqlplus "];

pub(super) fn find(text: &str, found: &mut impl FnMut(Range<usize>)) {
    let mut report = |password: &str| {
        let is_variable = password.starts_with('$');
        if !is_variable && looks::is_literal(password) {
            found(range_in(text, password));
        }
    };
    for line in text.lines() {
        if line.contains(' ') {
            if line.contains('-')
                && let Some(password) = mysql_password(line)
            {
                report(password);
            }
            find_in_arguments(line, &mut report);
        }
        let pgpass = || line.split([' ', '"', '\'']).find_map(pgpass_password);
        if let Some(password) = line.find(':').and_then(|_| pgpass()).or_else(|| oracle_password(line)) {
            report(password);
        }
    }
}

fn find_in_arguments(line: &str, report: &mut impl FnMut(&str)) {
    let words = line.split([' ', '\t', '"', '\'']).filter(|word| !word.is_empty());
    let mut programs =
        words.clone().map(|word| &word[word.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1)..]);
    let takes_password = programs.clone().any(|program| listed(PASSWORD_TAKERS, program));
    if !takes_password && !line.contains('-') {
        return;
    }
    let takes_user_and_password = takes_password && programs.any(|program| program == "chpasswd");
    let mut previous = "";
    for word in words {
        // MySQL's `-pPASSWORD`.
        if let Some(attached) = word.strip_prefix("-p")
            && !previous.is_empty()
            && looks::is_mixed(attached.as_bytes())
        {
            report(attached);
        } else if takes_user_and_password && let Some((_user, password)) = word.split_once(':') {
            report(password);
        } else if takes_password && is_password_argument(previous, word) {
            report(word);
        }
        previous = word;
    }
}

/// Whatever is attached to `-p`, bare or in quotes.
fn mysql_password(line: &str) -> Option<&str> {
    let (_, arguments) = line.split_once("mysql").or_else(|| line.split_once("mariadb"))?;
    let (_, attached) = arguments.split_once(" -p")?;
    let attached = attached.trim_start_matches('\\');
    let password = match attached.chars().next()? {
        quote @ ('\'' | '"') => attached[1..].split(quote).next()?,
        _ => attached.split([' ', '"', '\'']).next()?,
    };
    if password.is_empty() { None } else { Some(password) }
}

fn is_password_argument(previous: &str, word: &str) -> bool {
    if word.starts_with(['-', '/']) {
        return false;
    }
    looks::is_mixed(word.as_bytes()) || (listed(PASSWORD_FLAGS, previous) && looks::is_unlike_prose(word))
}

/// `host:port:database:user:password`.
fn pgpass_password(word: &str) -> Option<&str> {
    let (host, rest) = word.split_once(':')?;
    let (port, rest) = rest.split_once(':')?;
    let is_port = port == "*" || (matches!(port.len(), 4 | 5) && port.parse::<u16>().is_ok());
    if !is_port {
        return None;
    }
    let (database, rest) = rest.split_once(':')?;
    let (user, password) = rest.split_once(':')?;
    let lacks_field = [host, database, user, password].contains(&"");
    let is_ipv6_address = password.contains(':') && looks::is_made_of(word, u8::is_ascii_hexdigit, b":/");
    if lacks_field || is_ipv6_address { None } else { Some(password) }
}

/// `user/password@database`.
fn oracle_password(line: &str) -> Option<&str> {
    let (before_database, _) = line.rsplit_once('@')?;
    let (_, login) = ORACLE_LEAD_INS.iter().find_map(|lead_in| before_database.split_once(lead_in))?;
    let (_user, password) = login.split_once('/')?;
    if password.contains(' ') { None } else { Some(password) }
}
