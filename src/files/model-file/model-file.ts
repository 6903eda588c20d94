// Writes and reads the model file. docs/model-file.md describes its format.
import { z } from 'zod'
import { MarginError } from '#core/errors'
import type { Evaluations } from '#core/evaluate/evaluation'
import type { Worth } from '#core/evaluate/worth'
import { matrixBytes } from '#core/numeric/matrix'
import { sumOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import type { StepsDocument } from '#core/steps/document'
import type { ReadOptions } from '#core/table/read-options'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import type { StepWords } from '#presentation/steps'
import { textDecoder, encodingByMark } from '../read/bytes/encoding'
import { checksumOf } from './checksum'
import { findInconsistency } from './consistency'
import { sharedModel } from './shared-model'
import { MODEL_FILE_VERSION, newest, readers, type StoredForm } from './versions'

const FORMAT = 'margin-model'

/**
 * A file must fit into JavaScript's longest string. The limit leaves room for everything besides the support vectors.
 */
const MAX_VECTOR_BYTES = 350_000_000

/** The number of bytes that are examined to tell whether a file is JSON. */
const SNIFFED_BYTES = 1024

const FIRST_VERSION_WITH_TEXT_YARDSTICKS = 3

const envelope = z.looseObject({ format: z.literal(FORMAT), version: z.number().int().positive() })

export interface ModelDocument {
  name: string
  notes: string
  /**
   * The file that the model was fitted on, and the options with which it was read. `subset` is true if that file alone
   * does not give the model's table, and `joined` if other files went into it.
   */
  source?: { fileName: string; options: ReadOptions; subset: boolean; joined?: boolean }
  /** The steps that made the model's table from its files, if there were any besides formulas. */
  steps?: StepsDocument & { words: StepWords[] }
  /**
   * The holdout and cross-validation metrics. The library stores them and `source` separately, and adds both on export.
   */
  scores?: Evaluations
  /** The results of the reference models (linear and boosted trees) that this model is compared with. */
  yardsticks?: Yardsticks
  /** The expected results of acting on the highest-ranked rows, such as lift and gain. */
  worth?: Worth
  model: Model
}

/** Encodes the model for export. An exported linear model contains no training rows. */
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

/** Decodes and validates a model file. `label` is the file's name in error messages. */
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

/**
 * Before version 3, the reference models ignored free text, so they are no fair comparison for a model that uses it.
 */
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
  // The cast is needed because a file may have obsolete warning codes. Such a warning just shows its stored message.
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

/** True if the file matches its checksum. JSON that is nested too deeply to hash counts as a mismatch. */
function isIntact(json: Record<string, unknown>): boolean {
  try {
    return json.checksum === checksumOf(json)
  } catch (error) {
    if (error instanceof RangeError) return false
    throw error
  }
}
