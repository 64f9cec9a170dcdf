//! `s3://bucket/prefix?option=value`, and the variables that go with it.
//!
//! No message repeats the address or an option's value, as people paste keys into both.

use std::collections::HashMap;

use hyper::Uri;
use percent_encoding::percent_decode_str;

use crate::Environment;
use crate::error::{Result, refuse};

const OPTIONS: [&str; 4] = ["endpoint", "region", "style", "env"];

pub(super) struct Address {
    pub bucket: String,
    /// Empty, or ending in `/`.
    pub prefix: String,
    /// With the bucket's name in its host if `is_virtual`. Amazon's if absent.
    pub endpoint: Option<String>,
    pub region: String,
    pub is_virtual: bool,
    pub key_id: String,
    pub secret: String,
    pub token: Option<String>,
}

impl Address {
    pub fn parse(url: &str, environment: &Environment) -> Result<Self> {
        let Some(rest) = url.strip_prefix("s3://").or(url.strip_prefix("S3://")) else {
            refuse!(
                "A place is a folder or s3://bucket/prefix. For another S3-compatible store, add `?endpoint=https://…`."
            );
        };
        let (location, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (bucket, prefix) = location.split_once('/').unwrap_or((location, ""));
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
        if bucket.is_empty() || !bucket.bytes().all(is_plain) {
            refuse!(
                "An s3:// address starts with a bucket's name. Keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            );
        }
        let mut options = HashMap::new();
        for option in query.split('&').filter(|option| !option.is_empty()) {
            let Some((name, value)) = option.split_once('=').filter(|it| OPTIONS.contains(&it.0))
            else {
                refuse!("s3://{bucket} has an unknown option. There are {}.", OPTIONS.join(", "));
            };
            options.insert(name, percent_decode_str(value).decode_utf8_lossy().into_owned());
        }

        let group = options.get("env").map_or("AWS", String::as_str);
        let variable = |name: &str| environment.get(&format!("{group}_{name}")).map(String::from);
        let setting = |option: &str, names: &[&str]| {
            options.get(option).cloned().or_else(|| names.iter().find_map(|name| variable(name)))
        };
        // Left without keys, `object_store` would ask the machine's metadata service for some.
        let Some((key_id, secret)) = variable("ACCESS_KEY_ID").zip(variable("SECRET_ACCESS_KEY"))
        else {
            refuse!(
                "s3://{bucket} needs keys. Set {group}_ACCESS_KEY_ID and {group}_SECRET_ACCESS_KEY: Lissom looks for them nowhere else."
            );
        };
        let is_virtual = match options.get("style").map(String::as_str) {
            None | Some("path") => false,
            Some("virtual") => true,
            Some(_) => refuse!("The style of s3://{bucket} is `path` or `virtual`."),
        };
        let allows_http = variable("ALLOW_HTTP").is_some_and(|it| matches!(&*it, "true" | "1"));
        let endpoint = setting("endpoint", &["ENDPOINT_URL_S3", "ENDPOINT_URL", "ENDPOINT"])
            .map(|endpoint| check_endpoint(&endpoint, bucket, is_virtual, allows_http, group));
        let region = setting("region", &["REGION", "DEFAULT_REGION"]).unwrap_or("us-east-1".into());
        let token = variable("SESSION_TOKEN");
        // The signer panics on what cannot go in a header.
        let signed = [&key_id, &secret, token.as_deref().unwrap_or("")].concat();
        if !region.bytes().all(is_plain) || !signed.bytes().all(|byte| byte.is_ascii_graphic()) {
            refuse!("The region or a key for s3://{bucket} has a stray character. Paste it again.");
        }
        let parts = prefix.split('/').filter(|part| !part.is_empty());
        Ok(Self {
            bucket: bucket.to_owned(),
            prefix: parts.map(|part| format!("{part}/")).collect(),
            endpoint: endpoint.transpose()?,
            region,
            is_virtual,
            key_id,
            secret,
            token,
        })
    }
}

fn check_endpoint(
    typed: &str,
    bucket: &str,
    is_virtual: bool,
    allows_http: bool,
    group: &str,
) -> Result<String> {
    let (scheme, rest) = typed.split_once("://").unwrap_or(("https", typed));
    let rest = rest.trim_end_matches('/');
    let uri = format!("{scheme}://{rest}").parse::<Uri>().ok().filter(|_| !rest.contains('@'));
    let Some(host) =
        uri.as_ref().and_then(Uri::host).filter(|_| matches!(scheme, "http" | "https"))
    else {
        refuse!("The endpoint of s3://{bucket} is not like https://host:port.");
    };
    if scheme == "http" && !allows_http && !matches!(host, "127.0.0.1" | "[::1]" | "localhost") {
        refuse!(
            "The endpoint of s3://{bucket} has no TLS. Use https, or set {group}_ALLOW_HTTP=true."
        );
    }
    let label = format!("{bucket}.");
    let label = if is_virtual && !host.starts_with(&label) { &label } else { "" };
    Ok(format!("{scheme}://{label}{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(url: &str) -> Result<Address> {
        let variables = [
            ("AWS_ACCESS_KEY_ID", "id"),
            ("AWS_SECRET_ACCESS_KEY", "secret\n"),
            ("AWS_ENDPOINT_URL", "store.test/"),
            ("HALF_ACCESS_KEY_ID", "id"),
            ("HALF_SECRET_ACCESS_KEY", ""),
        ];
        Address::parse(url, &variables.into_iter().collect())
    }

    #[test]
    fn an_address_takes_what_it_lacks_from_the_environment() {
        let plain = parse("s3://games//my game/web/").unwrap();
        assert_eq!((&*plain.prefix, &*plain.secret), ("my game/web/", "secret"));
        assert_eq!(plain.endpoint.unwrap(), "https://store.test");
        let other = parse("s3://games?style=virtual&endpoint=https://other.test&region=r").unwrap();
        assert_eq!((&*other.endpoint.unwrap(), &*other.region), ("https://games.other.test", "r"));
    }

    #[test]
    fn missing_or_misplaced_keys_are_errors_that_do_not_repeat_them() {
        for (url, advice) in [
            ("s3://games?env=NONE", "Set NONE_ACCESS_KEY_ID"),
            ("s3://games?env=HALF", "HALF_SECRET_ACCESS_KEY"),
            ("s3://id:hunter2@games", "Keys go in"),
            ("s3://games?secret=hunter2", "unknown option"),
            ("s3://games?endpoint=https://id:hunter2@store.test", "not like"),
            ("s3://games?endpoint=http://store.test", "no TLS"),
            ("s3://games?region=a%0Ab", "stray"),
            ("gs://games", "a folder or s3://"),
        ] {
            let message = parse(url).err().unwrap().to_string();
            assert!(message.contains(advice) && !message.contains("hunter2"), "{url}: {message}");
        }
    }
}
