import type { Finding } from '#core/explore/findings'
import { MOST_LEVELS } from '#core/features/category-feature'
import { counted, listed, quotedList } from '#core/phrases'
import type { Exclusion } from '#core/defaults/exclusion'
import { describeExtremeValues } from './extreme-values'
import { describeLeakage } from './leakage'
import { formatNumber, formatPercent } from './numbers'

/** Each reason, after one name and after several. */
const reasons: Record<Exclusion, [string, string]> = {
  identifier: [
    'is an identifier: it names rows, and says nothing of new ones',
    'are identifiers: they name rows, and say nothing of new ones'
  ],
  personal: [
    'holds personal data, which a model would copy into its file and its exports',
    'hold personal data, which a model would copy into its file and its exports'
  ],
  text: ['is free text, which hardly repeats', 'are free text, which hardly repeats'],
  constant: ['is constant, so it tells no rows apart', 'are constant, so they tell no rows apart'],
  empty: ['is empty in every row', 'are empty in every row'],
  date: [
    'is a date. New rows usually come later than any here, but its parts may tell',
    'are dates. New rows usually come later than any here, but their parts may tell'
  ]
}

export function describeFinding(finding: Finding): string {
  switch (finding.code) {
    case 'give-away':
      return describeLeakage(finding)
    case 'rare-classes': {
      const names = quotedList(finding.classes)
      const size = counted(finding.trainingRows, 'training row')
      return finding.classes.length === 1
        ? `The class ${names} is rare, with ${size}. A model may neglect it and still look accurate.`
        : `The classes ${names} are rare, with ${size} in all. A model may neglect them and still look accurate.`
    }
    case 'extreme-values': {
      const shown = finding.found.slice(0, 2)
      const others = finding.found.slice(2).map(({ column }) => column)
      const more = others.length > 0 ? [`There are such values in ${quotedList(others, 3)} too.`] : []
      return [...shown.map(describeExtremeValues), ...more, 'Check for a typing mistake.'].join(' ')
    }
    case 'no-target':
      return `${counted(finding.rows.length, 'row has', 'rows have')} no “${finding.target}”. A fit leaves such rows out.`
    case 'duplicates': {
      const { spare, share, identifiers } = finding
      const apart = identifiers.length > 0 ? `, apart from ${quotedList(identifiers, 2)}` : ''
      return `${counted(spare.length, 'row duplicates', 'rows duplicate')} an earlier one (${formatPercent(share)})${apart}. Check whether any was entered twice.`
    }
    case 'mostly-empty': {
      const { columns, share } = finding
      const fact =
        columns.length === 1 ? `is empty in ${formatPercent(share, 0)} of the rows` : 'are empty in most rows'
      return `${quotedList(columns)} ${fact}, so there is little to learn from.`
    }
    case 'long-tail':
    case 'long-tailed-target': {
      const { names, median, highest, code } = finding
      const figures = `half of ${names.length > 1 ? 'the first' : 'it'} is at most ${formatNumber(median)}, but it reaches ${formatNumber(highest)}`
      const effect =
        code === 'long-tail'
          ? 'The few large values squeeze the others together'
          : 'The largest values dominate the errors. On its logarithm, errors count in proportion, and no prediction is negative'
      return `${code === 'long-tail' ? '' : 'The target '}${quotedList(names, 3)} ${names.length > 1 ? 'have long tails' : 'has a long tail'}: ${figures}. ${effect}.`
    }
    case 'numbered-levels':
      return finding.names.length > 1
        ? `${quotedList(finding.names, 3)} look like codes. A model should not take a higher code for more of something.`
        : `${quotedList(finding.names)} looks like a code, with ${counted(finding.levels, 'value')}, so a model should not take a higher code for more of something.`
    case 'many-levels':
      return `${quotedList(finding.names, 3)} ${finding.names.length > 1 ? `have over ${MOST_LEVELS} levels` : `has ${counted(finding.levels, 'level')}`}: too many for each to have a column. Target means tell them all apart.`
    default:
      return `${quotedList(finding.columns)} ${reasons[finding.code][Number(finding.columns.length > 1)]}.`
  }
}

/** The label of the button that takes up a finding's transforms. */
export function describeOffer({ code, transforms = [] }: Finding): string {
  const several = new Set(transforms.map(({ column }) => column)).size > 1
  const kinds = [...new Set(transforms.map(({ kind }) => kind))]
  if (code === 'numbered-levels') return 'Read as a category'
  if (code === 'many-levels') return 'Use target means'
  if (code === 'date') return `Use ${several ? 'their' : 'its'} ${listed(kinds)}`
  return several ? 'Use their logarithms' : code === 'long-tail' ? 'Use its logarithm' : 'Fit its logarithm'
}
