// --formula 'NAME=EXPRESSION'. A name that holds “=” goes in brackets, as it does within a formula.
import { usage } from '#core/errors'
import { bracketed } from '#core/formulas/tokens'
import type { Formula } from '#core/table/table'

/** Captures a bracketed name (in which “]” is doubled) or a plain name, and then the expression. */
const ASSIGNMENT = /^\s*(?:\[((?:[^\]]|\]\])*)\]\s*|([^=[][^=]*))=(.*)$/s
/** A plain name cannot hold “=”, start like a flag or a bracket, or have a space at either end. */
const NEEDS_BRACKETS = /=|^[-[\s]|\s$/

const EXAMPLES: Record<string, string> = {
  '--formula': 'burden=[debt] / [net income]',
  '--measure': 'spent=SUM([amount])',
  '--outcome': 'left=COUNT() = 0',
  '--earlier': 'last month=LAG([sales], 1)'
}

export function readFormula(text: string, flag = '--formula'): Formula {
  const match = ASSIGNMENT.exec(text)
  if (!match) throw usage(`${flag} takes a name and an expression, as in “${EXAMPLES[flag]}”, not “${text}”.`)
  const [, bracketedName, plainName, expression] = match
  return { name: bracketedName?.replaceAll(']]', ']') ?? plainName.trim(), text: expression }
}

export function formulaFlags(formulas: Formula[] = []): string[] {
  return formulas.flatMap(({ name, text }) => {
    const writtenName = NEEDS_BRACKETS.test(name) ? bracketed(name) : name
    return ['--formula', `${writtenName}=${text}`]
  })
}
