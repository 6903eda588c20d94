import type { Finding } from '#core/explore/findings'
import { MAX_LEVELS } from '#core/features/category-feature'
import { counted, listed, quoted, quotedList } from '#core/phrases'
import type { Exclusion } from '#core/defaults/exclusion'
import { describeExtremeValues } from './extreme-values'
import { describeLeakage } from './leakage'
import { formatNumber, formatPercent } from './numbers'

type FindingWith<Code extends Finding['code']> = Finding & { code: Code }

const MAX_NAMED_COLUMNS = 3
const MAX_DESCRIBED_EXTREMES = 2

/** The text that follows the column names in a finding, in the singular and the plural. */
const exclusionReasons: Record<Exclusion, { one: string; several: string }> = {
  identifier: {
    one: 'is an identifier. It only names the rows, so it cannot help to predict new ones',
    several: 'are identifiers. They only name the rows, so they cannot help to predict new ones'
  },
  personal: {
    one: 'holds personal data, which a model would copy into its file and its exports',
    several: 'hold personal data, which a model would copy into its file and its exports'
  },
  text: {
    one: 'is free text, and few rows have the same value',
    several: 'are free text, and few rows have the same value'
  },
  constant: { one: 'has the same value in every row', several: 'each have the same value in every row' },
  empty: { one: 'is empty in every row', several: 'are empty in every row' },
  date: {
    one: 'is a date. New rows will usually have later dates, but a part such as the weekday or month may help',
    several:
      'are dates. New rows will usually have later dates, but parts such as the weekday or month may help'
  }
}

export function describeFinding(finding: Finding): string {
  switch (finding.code) {
    case 'leakage':
      return describeLeakage(finding)
    case 'rare-classes':
      return describeRareClasses(finding)
    case 'extreme-values':
      return describeExtremes(finding)
    case 'no-target':
      return `${counted(finding.rows.length, 'row has', 'rows have')} no “${finding.target}”. A fit leaves such rows out.`
    case 'duplicates':
      return describeDuplicates(finding)
    case 'mostly-empty':
      return describeMostlyEmpty(finding)
    case 'long-tail':
      return `${describeLongTail(finding)} The few large values hide the differences among the others.`
    case 'long-tailed-target':
      return `The target ${describeLongTail(finding)} The largest values would dominate the errors. If you fit its logarithm, errors count as percentages, and no prediction is negative.`
    case 'numbered-levels':
      return describeCodes(finding)
    case 'many-levels':
      return describeManyLevels(finding)
    default: {
      const { one, several } = exclusionReasons[finding.code]
      return `${quotedList(finding.columns)} ${finding.columns.length > 1 ? several : one}.`
    }
  }
}

function describeRareClasses({ classes, trainingRows }: FindingWith<'rare-classes'>): string {
  const names = quotedList(classes)
  const size = counted(trainingRows, 'training row')
  return classes.length === 1
    ? `The class ${names} is rare, with ${size}. A model may neglect it and still look accurate.`
    : `The classes ${names} are rare, with ${size} in all. A model may neglect them and still look accurate.`
}

function describeExtremes({ found }: FindingWith<'extreme-values'>): string {
  const sentences = found.slice(0, MAX_DESCRIBED_EXTREMES).map(describeExtremeValues)
  const otherColumns = found.slice(MAX_DESCRIBED_EXTREMES).map(({ column }) => column)
  if (otherColumns.length > 0)
    sentences.push(`There are extreme values in ${quotedList(otherColumns, MAX_NAMED_COLUMNS)} too.`)
  sentences.push('Check for a typing mistake.')
  return sentences.join(' ')
}

function describeDuplicates({ removableRows, share, identifiers }: FindingWith<'duplicates'>): string {
  const rowsDuplicate = counted(removableRows.length, 'row duplicates', 'rows duplicate')
  const exceptions = identifiers.length > 0 ? `, apart from ${quotedList(identifiers, 2)}` : ''
  return `${rowsDuplicate} an earlier one (${formatPercent(share)})${exceptions}. Check whether any was entered twice.`
}

function describeMostlyEmpty({ columns, share }: FindingWith<'mostly-empty'>): string {
  const fact =
    columns.length === 1 ? `is empty in ${formatPercent(share, 0)} of the rows` : 'are empty in most rows'
  return `${quotedList(columns)} ${fact}, so there is little to learn from.`
}

function describeLongTail({
  names,
  median,
  highest
}: FindingWith<'long-tail' | 'long-tailed-target'>): string {
  const statistics = `is ${formatNumber(median)}, but its largest value is ${formatNumber(highest)}`
  if (names.length === 1) return `${quoted(names[0])} has a long tail: its median ${statistics}.`
  return `${quotedList(names, MAX_NAMED_COLUMNS)} have long tails. For example, the median of ${quoted(names[0])} ${statistics}.`
}

function describeCodes({ names, levels }: FindingWith<'numbered-levels'>): string {
  const risk = 'A model would treat the codes as amounts, as if a higher code meant more of something.'
  if (names.length > 1) return `${quotedList(names, MAX_NAMED_COLUMNS)} look like codes. ${risk}`
  return `${quoted(names[0])} looks like a code, with ${counted(levels, 'value')}. ${risk}`
}

function describeManyLevels({ names, levels }: FindingWith<'many-levels'>): string {
  const fact = names.length > 1 ? `have over ${MAX_LEVELS} levels` : `has ${counted(levels, 'level')}`
  return `${quotedList(names, MAX_NAMED_COLUMNS)} ${fact}, so a fit would pool the rarest. With target means, each level gets a number of its own.`
}

/** Labels the button that applies a finding's transforms. */
export function describeOffer({ code, transforms = [] }: Finding): string {
  const hasSeveralColumns = new Set(transforms.map(({ column }) => column)).size > 1
  const kinds = [...new Set(transforms.map(({ kind }) => kind))]
  if (code === 'numbered-levels') return 'Read as a category'
  if (code === 'many-levels') return 'Use target means'
  if (code === 'date') return `Use ${hasSeveralColumns ? 'their' : 'its'} ${listed(kinds)}`
  if (code === 'long-tailed-target') return 'Fit its logarithm'
  return hasSeveralColumns ? 'Use their logarithms' : 'Use its logarithm'
}
