//! Drives an external processor with damocles's own crate. All tasks are sent at once to one child.
//!
//! usage: damocles-client CUZK4J ADDR c2|snap_prove DIR REQUEST...
//!
//! A request is a SubmitProofRequest as the reference prints it. Its result is DIR/NAME.proof or DIR/NAME.error.

use std::{fmt::Debug, fs, path::Path, thread, time::Duration};

use anyhow::{bail, Context, Result};
use base64::{engine::general_purpose::STANDARD, Engine};
use serde::{de::DeserializeOwned, Deserialize, Serialize};
use serde_json::Value;
use vc_processors::core::ext::{BoxedFinalizeHook, BoxedPrepareHook, ProducerBuilder};
use vc_processors::core::{Processor, Task};

/// damocles's default for `stable_wait`.
const STABLE_WAIT: Duration = Duration::from_secs(5);

/// The crate's own task types need the native proof library, so these two have the same JSON.
trait Stage: Task<Output: Serialize + DeserializeOwned + Debug + Send + Sync> {
    fn from_request(request: &Value) -> Result<Self>;
    fn proof(output: Self::Output) -> Vec<u8>;
}

#[derive(Debug, Serialize, Deserialize)]
struct C2 {
    c1out: Value,
    prover_id: [u8; 32],
    sector_id: u64,
    miner_id: u64,
}

#[derive(Debug, Serialize, Deserialize)]
struct C2Output {
    proof: Vec<u8>,
}

impl Task for C2 {
    const STAGE: &'static str = "c2";
    type Output = C2Output;
}

impl Stage for C2 {
    fn from_request(request: &Value) -> Result<Self> {
        let wrapper: Value = serde_json::from_slice(&bytes(&request["vanillaProof"])?)?;
        let miner_id = number(&request["minerId"])?;
        Ok(C2 {
            c1out: serde_json::from_slice(&bytes(&wrapper["Phase1Out"])?)?,
            prover_id: leb128(miner_id),
            sector_id: number(&request["sectorNumber"])?,
            miner_id,
        })
    }

    fn proof(output: C2Output) -> Vec<u8> {
        output.proof
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct SnapProve {
    registered_proof: String,
    vannilla_proofs: Vec<Vec<u8>>,
    comm_r_old: [u8; 32],
    comm_r_new: [u8; 32],
    comm_d_new: [u8; 32],
}

impl Task for SnapProve {
    const STAGE: &'static str = "snap_prove";
    type Output = Vec<u8>;
}

impl Stage for SnapProve {
    fn from_request(request: &Value) -> Result<Self> {
        let size = ["2KiB", "8MiB", "512MiB", "32GiB", "64GiB"][number(&request["registeredProof"])? as usize];
        let commitment = |key: &str| -> Result<[u8; 32]> { Ok(bytes(&request[key])?.as_slice().try_into()?) };
        let partitions = request["vanillaProofs"].as_array().context("no vanillaProofs")?;
        Ok(SnapProve {
            registered_proof: format!("StackedDrg{size}V1"),
            vannilla_proofs: partitions.iter().map(bytes).collect::<Result<_>>()?,
            comm_r_old: commitment("commROld")?,
            comm_r_new: commitment("commRNew")?,
            comm_d_new: commitment("commDNew")?,
        })
    }

    fn proof(output: Vec<u8>) -> Vec<u8> {
        output
    }
}

fn bytes(value: &Value) -> Result<Vec<u8>> {
    Ok(STANDARD.decode(value.as_str().context("no base64")?)?)
}

fn number(value: &Value) -> Result<u64> {
    Ok(value.as_str().context("no number")?.parse()?)
}

fn leb128(number: u64) -> [u8; 32] {
    std::array::from_fn(|index| {
        let rest = number.checked_shr(7 * index as u32).unwrap_or(0);
        (rest & 0x7f) as u8 | if rest > 0x7f { 0x80 } else { 0 }
    })
}

fn run<T: Stage>(cuzk4j: &str, address: &str, directory: &Path, requests: &[String]) -> Result<()> {
    let arguments = ["processor", T::STAGE, "--addr", address].map(String::from).to_vec();
    let producer = ProducerBuilder::<BoxedPrepareHook<T>, BoxedFinalizeHook<T>>::new(cuzk4j.into(), arguments)
        .stable_timeout(STABLE_WAIT)
        .spawn::<T>()?;
    let prove = |path: &String| -> Result<()> {
        let task = T::from_request(&serde_json::from_slice(&fs::read(path)?)?)?;
        let name = Path::new(path).file_name().context("no file name")?.to_string_lossy();
        let (suffix, content) = match producer.process(task) {
            Ok(output) => ("proof", T::proof(output)),
            Err(error) => ("error", format!("{error:#}").into_bytes()),
        };
        Ok(fs::write(directory.join(format!("{name}.{suffix}")), content)?)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = requests.iter().map(|path| scope.spawn(|| prove(path))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a task's thread panicked"))
    })
}

fn main() -> Result<()> {
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [cuzk4j, address, stage, directory, requests @ ..] if stage == C2::STAGE => {
            run::<C2>(cuzk4j, address, Path::new(directory), requests)
        }
        [cuzk4j, address, stage, directory, requests @ ..] if stage == SnapProve::STAGE => {
            run::<SnapProve>(cuzk4j, address, Path::new(directory), requests)
        }
        _ => bail!("usage: damocles-client CUZK4J ADDR c2|snap_prove DIR REQUEST..."),
    }
}
