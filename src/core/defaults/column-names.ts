// Patterns that recognise the role of a column from its name. A name is only a hint: callers also check the values.

// The patterns in this folder are matched against `wordsOf(name)`.

/** Matches the name of an identifier column. Its values may repeat, as customer numbers do in a table of orders. */
export const IDENTIFIER_NAME = /(^| )(id|uuid|guid|rownames?|serial|number|nr|ref|#)$|^id |^unnamed \d+$/

/** Matches the name of a column that identifies each row's subject: the person or thing that the row describes. */
export const SUBJECT_NAME =
  /(^| )(patient|customer|client|subject|user|account|member|person|participant|respondent|household|employee|student|device|session|name|email)( (code|key|name|no|id|nr|number|#))?$/

/** Matches the name of a column whose numbers are unordered labels, such as postcodes. */
export const CODE_NAME =
  /(^| )(zip|zipcode|postcode|postal|plz|cep|fips|naics|sic|mcc|sku|code|id)( code| \d)?$/

/** Converts a name to lower-case words separated by spaces: "PatientID" and "patient_id" both become "patient id". */
export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, ' ')
    .trim()
}

/**
 * Returns a pattern that matches any whole word from a list. `words` is separated by white space, and each word may
 * be a regular expression.
 */
export function anyWord(words: string): RegExp {
  const alternatives = words.trim().split(/\s+/).join('|')
  return new RegExp(`(^| )(${alternatives})( |$)`)
}

/** True if the column name matches `SUBJECT_NAME` or `IDENTIFIER_NAME`. */
export function namesSubject(name: string): boolean {
  const words = wordsOf(name)
  return IDENTIFIER_NAME.test(words) || SUBJECT_NAME.test(words)
}
