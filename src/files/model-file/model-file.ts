// Writes and reads the model file. docs/model-file.md describes its format.
import { z } from 'zod'
import { MarginError } from '#core/errors'
import type { Evaluations } from '#core/evaluate/evaluation'
import type { Worth } from '#core/evaluate/worth'
import { matrixBytes } from '#core/numeric/matrix'
import { sumOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import type { ReadOptions } from '#core/table/read-options'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { textDecoder, encodingByMark } from '../read/bytes/encoding'
import { checksumOf } from './checksum'
import { findInconsistency } from './consistency'
import { sharedModel } from './shared-model'
import { MODEL_FILE_VERSION, newest, readers, type StoredForm } from './versions'

const FORMAT = 'margin-model'

/** A file must fit into JavaScript's longest string. This leaves room for all that is not a support vector. */
const MAX_VECTOR_BYTES = 350_000_000

/** These first bytes are enough to tell JSON from anything else. */
const SNIFFED_BYTES = 1024

const FIRST_VERSION_WITH_TEXT_YARDSTICKS = 3

const envelope = z.looseObject({ format: z.literal(FORMAT), version: z.number().int().positive() })

export interface ModelDocument {
  name: string
  notes: string
  /**
   * This names the file that the model was fitted on, and says how that was read. With `subset`, the model had only some
   * of its rows. With `joined`, it had rows from other files too.
   */
  source?: { fileName: string; options: ReadOptions; subset: boolean; joined?: boolean }
  /** The library keeps a model's source and scores beside its file, and adds them on export. */
  scores?: Evaluations
  yardsticks?: Yardsticks
  worth?: Worth
  model: Model
}

/** Writes the file that leaves Margin, in which a linear model has no training row. */
export function encodeSharedModelFile(document: ModelDocument): Uint8Array {
  const model = sharedModel(document.model)
  const weightBytes = model.svm.machines.map(({ sparseWeights }) =>
    sparseWeights ? sparseWeights.indexes.byteLength + sparseWeights.values.byteLength : 0
  )
  if (sumOf(weightBytes) > MAX_VECTOR_BYTES) {
    throw new MarginError(
      'model-too-large',
      'This model’s weights, one for each term and pair of classes, take more than the 350 MB that a model file holds. Read the text as words alone, or fit on a sample.'
    )
  }
  return encodeModelFile({ ...document, model })
}

/** Writes the whole model, as the library keeps it. */
export function encodeModelFile(document: ModelDocument): Uint8Array {
  if (matrixBytes(document.model.svm.vectors) > MAX_VECTOR_BYTES) {
    throw new MarginError(
      'model-too-large',
      'This model’s support vectors take more than the 350 MB that a model file holds. Fit on a sample, or choose fewer features.'
    )
  }
  const { model, ...about } = z.encode(newest.document, toStored(document))
  const checksum = checksumOf({ ...about, model })
  const file = { format: FORMAT, version: MODEL_FILE_VERSION, ...about, checksum, model }
  return Buffer.from(`${JSON.stringify(file)}\n`)
}

/** `label` is what to call the file in a refusal. */
export function decodeModelFile(bytes: Uint8Array, label: string): ModelDocument {
  const json = parseJson(bytes, label)
  const header = envelope.safeParse(json)
  if (!header.success) throw notAModelError(label)
  const reader = readers[header.data.version]
  if (!reader) {
    throw new MarginError(
      'newer-model',
      `The model file “${label}” has format version ${header.data.version}, from a newer Margin; this one reads up to version ${MODEL_FILE_VERSION}. Update Margin to use it.`
    )
  }
  const parsed = reader.document.safeParse(json)
  if (!parsed.success)
    throw damagedError(label, `“${parsed.error.issues[0].path.join('.')}” is missing or wrong`)
  const document = fromStored(parsed.data)
  const inconsistency = findInconsistency(document.model, document.scores)
  if (inconsistency) throw damagedError(label, inconsistency)
  if (!isIntact(header.data)) throw damagedError(label, 'its contents do not match its checksum')
  return header.data.version < FIRST_VERSION_WITH_TEXT_YARDSTICKS ? withoutTextYardsticks(document) : document
}

/** Earlier yardsticks did not learn from free text, so they say nothing about a model that did. */
function withoutTextYardsticks(document: ModelDocument): ModelDocument {
  const { yardsticks, ...rest } = document
  return document.model.svm.vectors.sparse ? rest : document
}

/** The file calls the fitted target `outcome`, a name that users' programs rely on. */
function toStored({ model, ...about }: ModelDocument): StoredForm<'document'> {
  const { fittedTarget, ...rest } = model
  return { ...about, model: { ...rest, outcome: fittedTarget } }
}

function fromStored({ model, ...about }: StoredForm<'document'>): ModelDocument {
  const { outcome, ...rest } = model
  // A file's warnings may have any code. One that is no longer given matches no known code, and shows its message.
  return { ...about, model: { ...rest, fittedTarget: outcome } } as ModelDocument
}

function damagedError(label: string, cause: string): MarginError {
  return new MarginError(
    'damaged-model',
    `The model file “${label}” is damaged: ${cause}. Export or train it again.`
  )
}

function notAModelError(label: string): MarginError {
  return new MarginError(
    'not-a-model',
    `“${label}” is not a Margin model file. One comes from “margin train --out”, or from “Export model” in the window.`
  )
}

function parseJson(bytes: Uint8Array, label: string): unknown {
  if (bytes.length === 0) throw damagedError(label, 'it is empty')
  const decoder = textDecoder(encodingByMark(bytes))
  // A large table that was given by mistake is refused without decoding all of it.
  if (!/^\s*\{/.test(decoder.decode(bytes.subarray(0, SNIFFED_BYTES)))) throw notAModelError(label)
  try {
    return JSON.parse(decoder.decode(bytes))
  } catch {
    throw damagedError(label, 'its JSON is cut short or broken')
  }
}

/** True if the file matches its checksum. JSON that is nested too deeply to be walked cannot. */
function isIntact(json: Record<string, unknown>): boolean {
  try {
    return json.checksum === checksumOf(json)
  } catch (error) {
    if (error instanceof RangeError) return false
    throw error
  }
}
