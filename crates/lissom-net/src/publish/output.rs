//! A build's output folder, read as a release: a drop-in, a target or a split.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lissom_disk::{At, list};
use lissom_format::manifest::{self, Manifest};
use lissom_format::release::{
    CDN_FOLDER, HEAD_PATH, Hash, Head, Home, Index, Key, PACKAGE_FOLDER, Packaged, object_path,
};

use super::record::{Entry, Game};
use super::release::{Origin, Release};
use super::scan::{LeftOut, Scanned, Selection, check_files, scan, walk};
use super::threads;
use crate::Environment;
use crate::error::{Error, Result, refuse};
use crate::media::{self, Media};
use crate::store::Headers;

/// An output that is whole, with its files hashed.
pub struct Output {
    /// The folder as it was named, and the one to publish, which for an app is its `cdn`.
    folder: PathBuf,
    root: PathBuf,
    files: BTreeMap<String, Scanned>,
    /// What a split has.
    built: Option<(Head, Index)>,
    manifest: Option<Manifest>,
    /// What is not published.
    pub left_out: Vec<LeftOut>,
}

impl Output {
    /// Reads and checks a folder. No file may hold a secret of `environment`.
    pub fn read(
        folder: &Path,
        selection: &dyn Selection,
        environment: &Environment,
    ) -> Result<Self> {
        threads(0)?.install(|| Self::examine(folder, selection, environment))
    }

    fn examine(
        folder: &Path,
        selection: &dyn Selection,
        environment: &Environment,
    ) -> Result<Self> {
        let folder = dunce::canonicalize(folder).at("read", folder)?;
        let cdn = Some(folder.join(CDN_FOLDER)).filter(|cdn| cdn.join(HEAD_PATH).is_file());
        let root = dunce::canonicalize(cdn.unwrap_or(folder.clone())).at("read", &folder)?;
        if !root.is_dir() {
            refuse!("{} is a file. Name a build's output folder.", root.display());
        }
        if folder.ends_with(PACKAGE_FOLDER)
            && folder.with_file_name(CDN_FOLDER).join(HEAD_PATH).is_file()
        {
            refuse!("{} is a split's package. Publish the folder that holds it.", folder.display());
        }
        let package = folder.join(PACKAGE_FOLDER);
        if root != folder && package.is_dir() {
            let package = dunce::canonicalize(&package).at("read", &package)?;
            check_files(walk(&package)?, environment)?;
        }
        let (files, left_out) = scan(&root, selection, environment)?;
        if files.is_empty() {
            refuse!("{} has no files to publish. Build first.", root.display());
        }
        if let inner @ [_, ..] = &inner_outputs(&files)[..] {
            refuse!(
                "{} holds other outputs. Publish each to a destination of its own:{}",
                root.display(),
                list(inner)
            );
        }
        let mut output = Self { folder, root, files, built: None, manifest: None, left_out };
        if output.files.remove(HEAD_PATH).is_some() {
            output.built = Some(output.read_split()?);
        }
        output.manifest = output.read_manifest()?;
        Ok(output)
    }

    /// Refuses a secret in the files that are left out, for when an uploader gets the whole folder.
    pub fn check_left_out(&self, environment: &Environment) -> Result<()> {
        let files = self.left_out.iter().map(|file| self.root.join(&file.path));
        threads(0)?.install(|| check_files(files.collect(), environment))
    }

    fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        Ok(std::fs::read(self.root.join(path)).at("read", &self.root.join(path))?)
    }

    fn broken(&self, path: &str) -> Error {
        let path = self.root.join(path);
        Error::Refused(format!("{} is missing or damaged. Build again.", path.display()))
    }

    fn read_split(&self) -> Result<(Head, Index)> {
        let head = Head::from_bytes(&self.bytes(HEAD_PATH)?, None).ok();
        let head = head.filter(|head| head.key_id.is_none()).ok_or(self.broken(HEAD_PATH))?;
        let check = |object: Hash| {
            let path = object_path(object, None);
            let is_whole = self.files.get(&path).is_some_and(|file| file.hash == object);
            if is_whole { Ok(path) } else { Err(self.broken(&path)) }
        };
        let path = check(head.index.hash)?;
        let index =
            head.index.content.open(self.bytes(&path)?).and_then(|it| Index::from_bytes(&it));
        let index = index.map_err(|_| self.broken(&path))?;
        index.objects().try_for_each(|object| check(object).map(drop))?;
        Ok((head, index))
    }

    /// Reads a target's manifest. Where it lies loose, so must all that it names.
    fn read_manifest(&self) -> Result<Option<Manifest>> {
        let parse =
            |json: &[u8]| Manifest::from_json(json).map_err(|_| self.broken(manifest::FILE_NAME));
        if let Some((_, index)) = &self.built {
            for parcel in &index.parcels {
                let found = parcel.offsets().find(|(_, file)| file.path == manifest::FILE_NAME);
                if let (Home::Object(object), Some((offset, file))) = (parcel.home, found) {
                    let part = self.bytes(&object_path(object, None))?.into_iter();
                    let part =
                        part.skip(offset as usize).take(file.content.stored_bytes() as usize);
                    return parse(&file.content.open(part.collect()).unwrap_or_default()).map(Some);
                }
            }
        }
        if self.built.is_some() || !self.files.contains_key(manifest::FILE_NAME) {
            return Ok(None);
        }
        let manifest = parse(&self.bytes(manifest::FILE_NAME)?)?;
        for stored in manifest.stored().filter(|stored| media::is_hashed(&stored.file)) {
            let is_whole = |file: &Scanned| stored.file.contains(&file.hash.to_string());
            let is_left_out = || self.left_out.iter().any(|file| file.path == stored.file);
            if !self.files.get(&stored.file).map_or_else(is_left_out, is_whole) {
                return Err(self.broken(&stored.file));
            }
        }
        Ok(Some(manifest))
    }

    /// Refuses a destination folder that overlaps the output.
    pub(super) fn check_apart(&self, destination: &str) -> Result<()> {
        if self.folder.starts_with(destination) || Path::new(destination).starts_with(&self.folder)
        {
            refuse!(
                "{destination} overlaps {}. Choose a destination beside it.",
                self.folder.display()
            );
        }
        Ok(())
    }

    pub(super) fn release(&self, key: Option<&Key>) -> Result<Release> {
        let (head, index, made) = match &self.built {
            Some((head, index)) => (head.clone(), index.clone(), None),
            None => {
                let files = self.files.iter().map(|(path, it)| (path.clone(), it.hash, it.bytes));
                let index = Index::loose(files);
                let (head, object) = Head::new(&index);
                (head, index, Some(object))
            }
        };
        let is_in_the_clear = |file: &lissom_format::release::File| {
            let is_page_part = self.manifest.is_some() && file.packaged == Packaged::AtPath;
            self.files.contains_key(&file.path) && !is_page_part
        };
        if key.is_some() && index.files().any(is_in_the_clear) {
            refuse!(
                "{} has its assets at their own paths, where they cannot be encrypted. That takes a game that calls Lissom's loader, built with --target, --trace and `loader = \"own\"`. To publish this one, unset {} and do not ask to encrypt.",
                self.root.display(),
                crate::ENCRYPTION_KEY
            );
        }

        let objects: BTreeSet<_> = index.objects().chain([head.index.hash]).collect();
        let head = Head { key_id: key.map(Key::id), ..head };
        let mut release = Release::new(head, self.game(&index), self.paths(&index));
        if let Some(bytes) = made {
            release.add_object(release.head.index.hash, bytes, key, false);
        }
        for (path, file) in &self.files {
            let is_object = objects.contains(&file.hash) && *path == object_path(file.hash, None);
            let key = key.filter(|_| is_object);
            let entry = if is_object {
                Entry::object(object_path(file.hash, key), file.bytes.into())
            } else {
                self.entry(path, file)
            };
            let origin =
                Origin::File { path: self.root.join(path), hash: file.hash, key: key.cloned() };
            release.origins.insert(entry.stored(), origin);
            release.list.files.push(entry);
        }
        Ok(release)
    }

    fn entry(&self, path: &str, file: &Scanned) -> Entry {
        let (media, hash) =
            (Media::of(path, |it| self.files.contains_key(it)), file.hash.to_string());
        let is_hashed = media::is_hashed(path) && path.contains(&hash);
        let headers = Headers {
            content_type: media.content_type.into(),
            encoding: media.encoding.map(String::from),
            immutable: is_hashed || file.is_immutable,
        };
        Entry {
            path: path.into(),
            bytes: file.bytes.into(),
            hash: (!is_hashed).then_some(hash),
            headers,
        }
    }

    /// The hash of each logical path.
    fn paths(&self, index: &Index) -> BTreeSet<u32> {
        let assets = self.manifest.iter().flat_map(|manifest| {
            manifest.images.keys().chain(manifest.sounds.keys()).chain(manifest.files.keys())
        });
        let all = self.files.keys().chain(index.files().map(|file| &file.path)).chain(assets);
        let hash = |path: &String| Hash::of(path.as_bytes()).0;
        all.filter(|path| !media::is_hashed(path))
            .map(move |path| u32::from_le_bytes(*hash(path).first_chunk().expect("16 bytes")))
            .collect()
    }

    fn game(&self, index: &Index) -> Game {
        const SAMPLED: usize = 64;
        let edition = self.manifest.as_ref().map(|Manifest { target, profile, .. }| {
            profile.as_ref().map_or(target.clone(), |profile| format!("{target}-{profile}"))
        });
        let sample = self.paths(index).into_iter().take(SAMPLED).collect();
        Game { name: None, edition, is_split: self.built.is_some(), sample }
    }
}

/// The splits in a folder, or else its targets if it has nothing but those. A page may well have
/// a target beside it.
fn inner_outputs(files: &BTreeMap<String, Scanned>) -> Vec<&str> {
    let holding =
        |name| files.keys().filter_map(move |path| path.strip_suffix(name)?.strip_suffix('/'));
    let (splits, targets): (Vec<_>, Vec<_>) =
        (holding(HEAD_PATH).collect(), holding(manifest::FILE_NAME).collect());
    let is_in_target =
        |path: &String| path.split_once('/').is_some_and(|(top, _)| targets.contains(&top));
    if splits.is_empty() && targets.len() > 1 && files.keys().all(is_in_target) {
        targets
    } else {
        splits
    }
}
