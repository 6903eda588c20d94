// What a column's name hints at. Its values always have the last word.

// The patterns in this folder are matched against `wordsOf(name)`.

/** The name of an identifier. Its values may well repeat, as a customer's number does. */
export const IDENTIFIER_NAME = /(^| )(id|uuid|guid|rownames?|serial|number|nr|ref|#)$|^id |^unnamed \d+$/

/** The name of a column that says who or what each row is about. */
export const SUBJECT_NAME =
  /(^| )(patient|customer|client|subject|user|account|member|person|participant|respondent|household|employee|student|device|session|name|email)( (code|key|name|no|id|nr|number|#))?$/

/** Numbers under such a name are labels, whose order means nothing. */
export const CODE_NAME =
  /(^| )(zip|zipcode|postcode|postal|plz|cep|fips|naics|sic|mcc|sku|code|id)( code| \d)?$/

/** Returns a name as words in lower case, so that "PatientID" and "patient_id" are both "patient id". */
export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, ' ')
    .trim()
}

/** Returns a pattern that matches any of these whole words. They are separated by white space, and each may be a pattern itself. */
export function anyWord(words: string): RegExp {
  const alternatives = words.trim().split(/\s+/).join('|')
  return new RegExp(`(^| )(${alternatives})( |$)`)
}

/** True if a column of this name says who or what a row is about. */
export function namesSubject(name: string): boolean {
  const words = wordsOf(name)
  return IDENTIFIER_NAME.test(words) || SUBJECT_NAME.test(words)
}
