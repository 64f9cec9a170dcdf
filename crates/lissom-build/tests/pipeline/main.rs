//! Builds small games through the public API, and checks them with other decoders.

mod art;
mod atlases;
mod budget;
mod cache;
mod files;
mod frozen;
mod fuzz;
mod game;
mod images;
mod judge;
mod limits;
mod maps;
mod models;
mod output;
mod player;
mod public_files;
mod reddot;
#[path = "../../../../bench/src/encoders/referee.rs"]
mod referee;
mod reported_faults;
mod settings;
mod shapes;
mod skeletons;
mod split;
mod targets;
mod teams;
