import type { Finding } from '#core/explore/findings'
import { counted, quotedList } from '#core/phrases'
import type { Exclusion } from '#core/settings/defaults'
import { describeExtremeValues } from './extreme-values'
import { describeGiveAway } from './give-away'
import { formatPercent } from './numbers'

/** Each reason, after one name and after several. */
const reasons: Record<Exclusion, [string, string]> = {
  identifier: [
    'is an identifier: it names rows, and says nothing of new ones',
    'are identifiers: they name rows, and say nothing of new ones'
  ],
  text: ['is free text, which hardly repeats', 'are free text, which hardly repeats'],
  constant: ['is constant, so it tells no rows apart', 'are constant, so they tell no rows apart'],
  empty: ['is empty in every row', 'are empty in every row'],
  date: [
    'is a date, and new rows usually come later than any here',
    'are dates, and new rows usually come later than any here'
  ]
}

export function describeFinding(finding: Finding): string {
  switch (finding.code) {
    case 'give-away':
      return describeGiveAway(finding)
    case 'rare-classes': {
      const [names, size] = [quotedList(finding.classes), counted(finding.trainingRows, 'training row')]
      return finding.classes.length === 1
        ? `The class ${names} is rare, with ${size}. A model may neglect it and still look accurate.`
        : `The classes ${names} are rare, with ${size} in all. A model may neglect them and still look accurate.`
    }
    case 'extreme-values': {
      const [shown, others] = [finding.found.slice(0, 2), finding.found.slice(2).map(({ column }) => column)]
      const more = others.length > 0 ? [`There are such values in ${quotedList(others, 3)} too.`] : []
      return [...shown.map(describeExtremeValues), ...more, 'Check for a typing mistake.'].join(' ')
    }
    case 'no-target':
      return `${counted(finding.rows.length, 'row has', 'rows have')} no “${finding.target}”. A fit leaves such rows out.`
    case 'duplicates': {
      const { spare, share, identifiers } = finding
      const apart = identifiers.length > 0 ? `, apart from ${quotedList(identifiers, 2)}` : ''
      return `${counted(spare.length, 'row duplicates', 'rows duplicate')} an earlier one (${formatPercent(share)})${apart}. A record that was entered twice can be both learnt and tested on, which flatters the score.`
    }
    case 'mostly-empty': {
      const { columns, share } = finding
      const fact =
        columns.length === 1 ? `is empty in ${formatPercent(share, 0)} of the rows` : 'are empty in most rows'
      return `${quotedList(columns)} ${fact}, so there is little to learn from.`
    }
    default:
      return `${quotedList(finding.columns)} ${reasons[finding.code][Number(finding.columns.length > 1)]}.`
  }
}
