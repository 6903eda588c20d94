// The prepared features of version 3 of the model file.
import { z } from 'zod'
import * as version2 from './version-2-features'
import { dash, timeZones } from './version-3-reading'

const [value2, category2, text2] = version2.preparation.shape.features.element.options
const [valueInput2, categoryInput] = version2.preparation.shape.inputs.unwrap().element.options

const clock = z.enum(['minutes', 'seconds']).optional()
const valueCells = {
  dash,
  clock,
  timeZones,
  readsLimits: z.boolean().optional(),
  rareNotation: z.string().optional()
}

const departure = z.object({ kind: z.literal('departure') })
const valueTransform = z.discriminatedUnion('kind', [value2.shape.transforms.unwrap().element, departure])
const levelTransform = z.discriminatedUnion('kind', [category2.shape.transforms.unwrap().element, departure])

const value = value2.extend({ ...valueCells, transforms: z.array(valueTransform).min(1).optional() })
const category = category2.extend({ transforms: z.array(levelTransform).min(1).optional() })

const vocabulary2 = text2.shape.vocabularies.element
const text = text2.extend({
  splitsVowels: z.boolean().optional(),
  positiveShare: z.number().min(0).max(1).optional(),
  vocabularies: z.array(vocabulary2.extend({ positiveRows: vocabulary2.shape.rows.optional() })).min(1)
})

const textInput = text2
  .omit({ start: true, scales: true })
  .extend({ vocabularies: z.array(vocabulary2).max(0) })

export const transform = z.discriminatedUnion('kind', [
  ...version2.transform.options,
  z.object({ column: z.string(), kind: z.literal('odds') })
])

export const preparation = version2.preparation.extend({
  features: z.array(z.discriminatedUnion('type', [value, category, text])).min(1),
  inputs: z
    .array(z.discriminatedUnion('type', [valueInput2.extend(valueCells), categoryInput, textInput]))
    .optional(),
  targetCells: z.object({ gaps: value2.shape.gaps, dash, clock }).optional()
})

const SPLIT_VOWEL = /[\u0e4d\u0ecd]/

/** Version 2 split the vowel “am” of Thai and Lao before it found words. A model that learnt such words must go on so. */
export function upgradePreparation(
  older: z.output<typeof version2.preparation>
): z.output<typeof preparation> {
  const features = older.features.map((feature) => {
    const splitsVowels =
      feature.type === 'text' &&
      feature.vocabularies.some(({ terms }) => terms.some((term) => SPLIT_VOWEL.test(term)))
    return splitsVowels ? { ...feature, splitsVowels } : feature
  })
  return { ...older, features }
}
