// What a column's name hints at. Its values always have the last word.

/** Such a column may well repeat, as a customer does. */
export const IDENTIFIER_NAME = /(^| )(id|uuid|guid|rownames?|serial|number|nr|ref|#)$|^id |^unnamed \d+$/

export const SUBJECT_NAME =
  /(^| )(patient|customer|client|subject|user|account|member|person|participant|respondent|household|employee|student|device|session|name|email)( (code|key|name|no|id|nr|number|#))?$/

/** Numbers under such a name are labels, whose order means nothing. */
export const CODE_NAME =
  /(^| )(zip|zipcode|postcode|postal|plz|cep|fips|naics|sic|mcc|sku|code|id)( code| \d)?$/

/** "PatientID" and "patient_id" are both "patient id". */
export function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, ' ')
    .trim()
}

export const anyWord = (words: string): RegExp =>
  new RegExp(`(^| )(${words.trim().split(/\s+/).join('|')})( |$)`)

/** True if a column of this name says who or what a row is about. */
export function namesSubject(name: string): boolean {
  const words = wordsOf(name)
  return IDENTIFIER_NAME.test(words) || SUBJECT_NAME.test(words)
}
