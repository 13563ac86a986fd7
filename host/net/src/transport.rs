//! How QUIC is set up for a game.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{ClientConfig, ServerConfig, TransportConfig};

/// What every server calls itself.
pub const SERVER_NAME: &str = "towbar";

/// How long an end waits for one that says nothing, unless the server chooses less.
pub const PATIENCE: Duration = Duration::from_secs(10);
pub const LONGEST_PATIENCE: Duration = Duration::from_secs(120);

/// The datagrams that may wait to be sent.
pub const DATAGRAM_BUFFER_BYTES: usize = 1 << 20;

/// What may always be on its way, however much is lost.
const LEAST_WINDOW_BYTES: u64 = 64 << 10;

type Failure = Box<dyn std::error::Error>;

fn transport(patience: Duration, streams: u8) -> Result<Arc<TransportConfig>, Failure> {
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(patience.try_into()?))
        .keep_alive_interval(Some((patience / 4).min(Duration::from_secs(1))))
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .datagram_send_buffer_size(DATAGRAM_BUFFER_BYTES)
        .congestion_controller_factory(Arc::new(WithFloor(CubicConfig::default())));
    Ok(Arc::new(config))
}

pub fn server(patience: Duration, key: &rcgen::KeyPair) -> Result<ServerConfig, Failure> {
    let certificate = rcgen::CertificateParams::new([SERVER_NAME.into()])?.self_signed(key)?;
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![certificate.der().clone()], key.into())?;
    // One for the game, and those of a download's requests.
    config.transport_config(transport(patience, 8)?);
    Ok(config)
}

pub fn client() -> Result<ClientConfig, Failure> {
    #[allow(deprecated, reason = "the post-quantum one is a large C build, for a game's traffic")]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier = Arc::new(AnyCertificate(provider.signature_verification_algorithms));
    let tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])?;
    let tls = tls.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(LONGEST_PATIENCE, 0)?);
    Ok(config)
}

/// No authority vouches for a server. Its key is compared with the last time's once it has connected.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signed, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signed, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}

/// CUBIC takes each loss for congestion. On a bad wireless link it would leave a game too little
/// room for even its small and steady traffic.
struct WithFloor<T>(T);

impl ControllerFactory for WithFloor<CubicConfig> {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(WithFloor(Arc::new(self.0.clone()).build(now, mtu)))
    }
}

impl Controller for WithFloor<Box<dyn Controller>> {
    fn on_ack(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: u64,
        is_idle: bool,
        rtt: &quinn_proto::RttEstimator,
    ) {
        self.0.on_ack(now, sent, bytes, is_idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_lasting: bool, bytes: u64) {
        self.0.on_congestion_event(now, sent, is_lasting, bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn window(&self) -> u64 {
        self.0.window().max(LEAST_WINDOW_BYTES)
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
