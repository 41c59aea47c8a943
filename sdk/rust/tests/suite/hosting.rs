//! A server of the test's own, on the network.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};
use std::{fs, thread};

use ambit::*;
use ambit_tests::PATIENCE;
use ambit_tests::game::{self, crate_};

use crate::{kind, root, run_ambit, scratch};

pub fn dial(server: &ServerHost, config: &ClientConfig) -> Result<ClientHost> {
    let HostInfo { port, pin, .. } = server.host_info();
    let address = ConnectConfig { port, pin: Some(pin), ..Default::default() };
    ClientHost::connect(game::schema(), &address, config)
}

/// Runs both until `find` gives something.
#[track_caller]
fn until<T>(
    server: &mut ServerHost,
    client: &mut ClientHost,
    mut find: impl FnMut(&mut Server, &mut Client) -> Option<T>,
) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = find(server, client) {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it did not happen: {:?}", client.info());
        server.wait_for_tick();
        server.tick();
        client.poll();
        client.tick();
    }
}

#[test]
fn a_client_survives_a_restart_and_the_world_is_saved() -> Result<()> {
    let settings = Settings::load(root().join("tests/engines"))?;
    assert_eq!(settings.server.streaming_distance, 100.0);
    assert_eq!(settings.schema.descriptor(), game::schema().descriptor());
    let mut listen = ListenConfig { state_dir: Some(scratch("restart")), ..settings.listen };

    let mut server = ServerHost::listen(&settings.schema, &settings.server, &listen)?;
    let chest = server.spawn(crate_::CLASS)?;
    server.set(chest, crate_::LABEL, "kept")?;
    let mut client = dial(&server, &Default::default())?;
    until(&mut server, &mut client, |_, client| client.contains(chest).then_some(()));
    let connection = server.connection_of(client.player().unwrap()).unwrap();
    let peer = Peer { transport: Transport::Quic, ip: "127.0.0.1".into() };
    assert_eq!(server.peer(connection)?, peer);

    let saved = server.export_entity(chest, |_| Data::Null)?;
    (listen.port, listen.inspector) = (server.host_info().port, false);
    server.stop("back soon");
    let lost = ClientEvent::ConnectionLost { reason: Error::new(ErrorKind::Stopped, "back soon") };
    until(&mut server, &mut client, |_, client| client.take_events().contains(&lost).then_some(()));
    assert_eq!(client.info().state, ClientState::Reconnecting);
    drop(server);

    // A process that another test is starting holds the old socket until it has been loaded.
    let stopped = Instant::now();
    let restart = move || loop {
        match ServerHost::listen(&settings.schema, &settings.server, &listen) {
            Err(_) if stopped.elapsed() < PATIENCE => thread::sleep(Duration::from_millis(10)),
            result => return result,
        }
    };
    // A server may be made on one thread and run on another.
    let mut server = thread::spawn(restart).join().unwrap()?;
    let chest = server.spawn_imported(&saved, MatchId::default(), Default::default())?;
    let label = until(&mut server, &mut client, |_, client| client.get(chest, crate_::LABEL).ok());
    assert_eq!((label.as_str(), client.info().reconnects), ("kept", 1));
    Ok(())
}

#[test]
fn tokens_and_payloads_decide_admission() -> Result<()> {
    let dir = scratch("tokens");
    fs::write(dir.join("server.toml"), "port = 0\ntokenKeyFile = 'key'").unwrap();
    fs::copy(root().join("tests/engines/schema.toml"), dir.join("schema.toml")).unwrap();
    assert!(run_ambit(&dir, &["token", "--new-key"]).status.success());
    let made = run_ambit(&dir, &["token", "--subject", "ann"]);
    assert!(made.status.success(), "{made:?}");
    let token = Some(String::from_utf8(made.stdout).unwrap().trim().into());

    let config = ServerConfig { connection_queue: true, ..Default::default() };
    let listen = Settings::load(&dir)?.listen;
    let mut server = ServerHost::listen(game::schema(), &config, &listen)?;

    let mut guest = dial(&server, &Default::default())?;
    let refusal = until(&mut server, &mut guest, |_, guest| guest.info().close_reason);
    assert_eq!(refusal.kind(), ErrorKind::Unauthorized);

    let config = ClientConfig { token, payload: vec![1, 0, 255], ..Default::default() };
    let mut client = dial(&server, &config)?;
    let (connection, payload) = until(&mut server, &mut client, |server, _| {
        server.take_events().into_iter().find_map(|event| match event {
            ServerEvent::ConnectionRequest { connection, payload } => Some((connection, payload)),
            _ => None,
        })
    });
    assert_eq!(payload.as_bytes(), Some(&config.payload[..]));
    let claims = server.request_claims(connection)?;
    assert_eq!(claims.get("sub"), Some(&"ann".into()));
    let player = server.accept(connection)?;
    assert_eq!(server.claims(player)?, claims);
    assert_eq!(until(&mut server, &mut client, |_, client| client.player()), player);
    Ok(())
}

#[test]
fn a_published_file_is_served() -> Result<()> {
    let listen = ListenConfig { port: 0, ..Default::default() };
    let mut server = ServerHost::listen(game::schema(), &Default::default(), &listen)?;
    server.publish("/map.txt", b"the docks")?;
    let address = server.host_info().http_address;
    let request = thread::spawn(move || {
        let (mut stream, mut reply) = (TcpStream::connect(&address)?, String::new());
        stream.set_read_timeout(Some(PATIENCE))?;
        write!(stream, "GET /map.txt HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")?;
        stream.read_to_string(&mut reply).map(|_| reply)
    });
    while !request.is_finished() {
        server.wait_for_tick();
    }
    assert!(request.join().unwrap().unwrap().ends_with("\r\n\r\nthe docks"));
    Ok(())
}

#[test]
fn bad_settings_are_named() {
    let failure = |config: ServerConfig, listen: ListenConfig| {
        let listen = ListenConfig { port: 0, ..listen };
        let error = ServerHost::listen(game::schema(), &config, &listen).map(drop).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadConfig);
        error.to_string()
    };
    let too_many = ServerConfig { max_streaming_peds: Some(u32::MAX), ..Default::default() };
    assert!(failure(too_many, Default::default()).contains("maxStreamingPeds"));
    let trusted_proxies = vec!["127.0.0.1".into()];
    let listen = ListenConfig { trusted_proxies, ..Default::default() };
    assert!(failure(Default::default(), listen).contains("trustedProxies"));
    assert_eq!(kind(Settings::load(scratch("empty").join("none"))), ErrorKind::BadConfig);
}
