// Builds the warnings about markers, which are cells such as NA, −999, a dash or <0.5. A file usually has the same
// markers in many columns, so one warning covers all of those columns.
import { counted, quoted, quotedList } from '../phrases'
import type { WarningCode } from '../warning-codes'
import type { ColumnChoices, ReadRemedy, ReadWarning } from './read-options'

/** The markers of one kind that were found in one column. */
export interface MarkerFinding {
  kind: keyof typeof WORDINGS
  /** The distinct markers, and the number of cells that hold any of them. */
  cells: string[]
  count: number
  /** The column's name, and the choices that would read these markers in the other way. */
  alternative: ColumnChoices
}

/** The parts from which a warning's text is built. */
interface Phrases {
  /** The quoted markers, such as “NA” and “?”. */
  markers: string
  /** The count in words, such as "12 cells". */
  cellCount: string
  /** Whether there are several different markers. */
  isPlural: boolean
}

interface Wording {
  code: WarningCode<'cells'>
  /** Returns the part of the message that follows "In “column”, ". */
  message(phrases: Phrases): string
  remedy(phrases: Phrases): string
}

const wereRead = ({ markers, isPlural }: Phrases): string => `${markers} ${isPlural ? 'were' : 'was'} read`

const WORDINGS = {
  /** A marker such as NA, in a category or in text. */
  amongLevels: {
    code: 'gap-markers',
    message: (phrases) => `${wereRead(phrases)} as missing (${phrases.cellCount}).`,
    remedy: ({ isPlural }) => (isPlural ? 'Keep them as values' : 'Keep it as a value')
  },
  /** A word such as "none" among numbers, which could have meant 0. */
  notZero: {
    code: 'gap-markers',
    message: (phrases) => `${wereRead(phrases)} as missing, not as zero (${phrases.cellCount}).`,
    remedy: () => 'Read as categories'
  },
  /** A sentinel such as −999 that was read as missing. */
  code: {
    code: 'missing-codes',
    message(phrases) {
      const reason = phrases.isPlural ? 'they look like codes and lie' : 'it looks like a code and lies'
      return `${wereRead(phrases)} as missing, because ${reason} far from the other values (${phrases.cellCount}).`
    },
    remedy: ({ isPlural }) => (isPlural ? 'Keep them as numbers' : 'Keep it as a number')
  },
  /** A possible sentinel that was kept as a number. */
  possibleCode: {
    code: 'possible-gap-marker',
    message: ({ markers, cellCount, isPlural }) =>
      isPlural
        ? `${markers} lie far from the other values and may stand for missing values (${cellCount}). They were read as numbers.`
        : `${markers} lies far from the other values and may stand for a missing value (${cellCount}). It was read as a number.`,
    remedy: ({ markers }) => `Read ${markers} as missing`
  },
  /** A word such as "pending" that recurs among numbers. */
  word: {
    code: 'words-as-missing',
    message: (phrases) =>
      `${wereRead(phrases)} as missing, because the other cells are numbers (${phrases.cellCount}).`,
    remedy: () => 'Read as categories'
  },
  limit: {
    code: 'limits',
    message: ({ markers, cellCount }) =>
      `values past a limit, such as ${markers}, were read as the limit itself (${cellCount}).`,
    remedy: () => 'Read as categories'
  },
  zeroDash: {
    code: 'dash-as-zero',
    message: ({ cellCount }) =>
      `a dash was read as 0, because it stands among amounts that are never 0 (${cellCount}).`,
    remedy: () => 'Read it as missing'
  },
  missingDash: {
    code: 'dash-as-missing',
    message: ({ cellCount }) => `a dash was read as missing, not as 0 (${cellCount}).`,
    remedy: () => 'Read it as 0'
  }
} satisfies Record<string, Wording>

/** If a warning covers at most this number of columns, it also offers a separate remedy for each. */
const FEW_COLUMNS = 3
const MAX_COLUMNS_NAMED = 8

export function markerWarnings(findings: MarkerFinding[]): ReadWarning[] {
  return [...Map.groupBy(findings, groupKey).values()].map(groupWarning)
}

/** Different numbers get separate warnings, because one may be a sentinel and another a real value. */
function groupKey({ kind, cells }: MarkerFinding): string {
  return kind === 'possibleCode' || kind === 'code' ? `${kind} ${cells.join(' ')}` : kind
}

function groupWarning(findings: MarkerFinding[]): ReadWarning {
  const wording: Wording = WORDINGS[findings[0].kind]
  const markers = [...new Set(findings.flatMap(({ cells }) => cells))]
  const count = findings.reduce((sum, finding) => sum + finding.count, 0)
  const phrases = {
    markers: quotedList(markers),
    cellCount: counted(count, 'cell'),
    isPlural: markers.length > 1
  }

  const columns = findings.map(({ alternative }) => alternative)
  const remedies: ReadRemedy[] = [{ label: wording.remedy(phrases), change: { columns } }]
  if (columns.length > 1 && columns.length <= FEW_COLUMNS)
    for (const column of columns)
      remedies.push({ label: `Only in ${quoted(column.name)}`, change: { columns: [column] } })

  const names = columns.map(({ name }) => name)
  const message = `In ${quotedList(names, MAX_COLUMNS_NAMED)}, ${wording.message(phrases)}`
  return { code: wording.code, message, remedies }
}
