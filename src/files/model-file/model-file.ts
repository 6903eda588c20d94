import { z } from 'zod'
import { MarginError } from '#core/errors'
import type { Evaluations } from '#core/evaluate/evaluation'
import type { Worth } from '#core/evaluate/worth'
import { matrixBytes } from '#core/numeric/matrix'
import { sumOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import type { ReadOptions } from '#core/table/read-options'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { describeSolverChoice } from '#presentation/model'
import { textDecoder, unicodeEncodingOf } from '../read/bytes/encoding'
import { checksumOf } from './checksum'
import { inconsistencyIn } from './consistency'
import { sharedModel } from './shared-model'
import { MODEL_FILE_VERSION, newest, readers, type Stored } from './versions'

const FORMAT = 'margin-model'

/** JavaScript's longest string, less room for all but the support vectors. */
const MOST_VECTOR_BYTES = 350_000_000

const FIRST_VERSION_WITH_TEXT_YARDSTICKS = 3

const envelope = z.looseObject({ format: z.literal(FORMAT), version: z.number().int().positive() })

export interface ModelDocument {
  name: string
  notes: string
  /** The file that it was fitted on, and how that was read. With `subset`, it had only some of the rows, or if `joined` other files' too. */
  source?: { fileName: string; options: ReadOptions; subset: boolean; joined?: boolean }
  /** The library keeps a model's source and scores beside its file, and adds them on export. */
  scores?: Evaluations
  yardsticks?: Yardsticks
  worth?: Worth
  model: Model
}

/** The file that leaves Margin, in which a linear model has no training row. */
export function encodeSharedModelFile(document: ModelDocument): Uint8Array {
  const model = sharedModel(document.model)
  const weightBytes = model.svm.machines.map(({ sparseWeights }) =>
    sparseWeights ? sparseWeights.indexes.byteLength + sparseWeights.values.byteLength : 0
  )
  if (sumOf(weightBytes) > MOST_VECTOR_BYTES) {
    throw new MarginError(
      'model-too-large',
      'This model’s weights, one for each term and pair of classes, take more than the 350 MB that a model file holds. Read the text as words alone, or fit on a sample.'
    )
  }
  return encodeModelFile({ ...document, model })
}

/** The whole model, as the library keeps it. */
export function encodeModelFile(document: ModelDocument): Uint8Array {
  if (matrixBytes(document.model.svm.vectors) > MOST_VECTOR_BYTES) {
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
  const damaged = (cause: string): MarginError =>
    new MarginError(
      'damaged-model',
      `The model file “${label}” is damaged: ${cause}. Export or train it again.`
    )
  const json = parseJson(bytes, label, damaged)
  const head = envelope.safeParse(json)
  if (!head.success) throw notAModel(label)
  const reader = readers[head.data.version]
  if (!reader) {
    throw new MarginError(
      'newer-model',
      `The model file “${label}” has format version ${head.data.version}, from a newer Margin; this one reads up to version ${MODEL_FILE_VERSION}. Update Margin to use it.`
    )
  }
  const parsed = reader.document.safeParse(json)
  if (!parsed.success) throw damaged(`“${parsed.error.issues[0].path.join('.')}” is missing or wrong`)
  const document = fromStored(parsed.data)
  const inconsistency = inconsistencyIn(document.model, document.scores)
  if (inconsistency) throw damaged(inconsistency)
  if (!isIntact(head.data)) throw damaged('its contents do not match its checksum')
  return head.data.version < FIRST_VERSION_WITH_TEXT_YARDSTICKS ? withoutTextYardsticks(document) : document
}

/** Earlier yardsticks did not learn from free text, so they say nothing about a model that did. */
function withoutTextYardsticks(document: ModelDocument): ModelDocument {
  const { yardsticks, ...rest } = document
  return document.model.svm.vectors.sparse ? rest : document
}

/** The file keeps the names and sentences that programs have been written against. */
function toStored({ model, ...about }: ModelDocument): Stored<'document'> {
  const svm = { ...model.svm, solverReason: describeSolverChoice(model) }
  return { ...about, model: { ...model, svm, outcome: model.fittedTarget } }
}

function fromStored({ model: stored, ...about }: Stored<'document'>): ModelDocument {
  const {
    outcome,
    svm: { solverReason, ...svm },
    ...model
  } = stored
  return { ...about, model: { ...model, svm, fittedTarget: outcome } }
}

function notAModel(label: string): MarginError {
  return new MarginError(
    'not-a-model',
    `“${label}” is not a Margin model file. One comes from “margin train --out”, or from “Export model” in the window.`
  )
}

function parseJson(bytes: Uint8Array, label: string, damaged: (cause: string) => MarginError): unknown {
  if (bytes.length === 0) throw damaged('it is empty')
  const decoder = textDecoder(unicodeEncodingOf(bytes))
  // A large table, given by mistake, is told at a glance.
  if (!/^\s*\{/.test(decoder.decode(bytes.subarray(0, 1024)))) throw notAModel(label)
  try {
    return JSON.parse(decoder.decode(bytes))
  } catch {
    throw damaged('its JSON is cut short or broken')
  }
}

/** JSON that is nested too deeply to be walked has no checksum. */
function isIntact(json: Record<string, unknown>): boolean {
  try {
    return json.checksum === checksumOf(json)
  } catch (error) {
    if (error instanceof RangeError) return false
    throw error
  }
}
