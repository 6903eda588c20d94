// Writes and reads the model file. docs/model-file.md describes its format.
import { z } from 'zod'
import { MarginError } from '#core/errors'
import { matrixBytes } from '#core/numeric/matrix'
import { sumOf } from '#core/numeric/statistics'
import { textDecoder, encodingByMark } from '../read/bytes/encoding'
import { checksumOf } from './checksum'
import { findInconsistency } from './consistency'
import { fromStored, type ModelDocument, toStored } from './document'
import { sharedModel } from './shared-model'
import { MODEL_FILE_VERSION, newest, readers } from './versions'

const FORMAT = 'margin-model'

/**
 * A file must fit into JavaScript's longest string. The limit leaves room for everything besides the support vectors.
 */
const MAX_VECTOR_BYTES = 350_000_000

/** The number of bytes that are examined to tell whether a file is JSON. */
const SNIFFED_BYTES = 1024

const FIRST_VERSION_WITH_TEXT_YARDSTICKS = 3

const envelope = z.looseObject({ format: z.literal(FORMAT), version: z.number().int().positive() })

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
