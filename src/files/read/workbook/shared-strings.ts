import type { ZipEntry } from '../bytes/zip'
import { streamXml, type XmlListener } from './xml'

/** A workbook's shared string table. It is loaded only as far as the rows need, so that previews are fast. */
export class SharedStrings {
  readonly texts: string[] = []

  constructor(private readonly part: ZipEntry | undefined) {}

  /** Each step adds to `texts`, until there are no more. */
  async *load(): AsyncGenerator<number> {
    if (!this.part) return
    let index = 0
    let text = ''
    // Each <si> is one string, made of <t> pieces. Pieces inside <rPh> are Japanese pronunciation hints, and are
    // skipped.
    let isPhonetic = false
    const listener: XmlListener = {
      open: (name) => {
        if (name === 'rPh') isPhonetic = true
      },
      texts: {
        names: ['t'],
        add: (piece) => {
          if (!isPhonetic) text += piece
        }
      },
      close: (name) => {
        if (name === 'rPh') isPhonetic = false
        if (name !== 'si') return
        // Each pass loads from the start, so the strings are set by their index and not appended.
        this.texts[index] = text
        index++
        text = ''
      }
    }
    yield* streamXml(this.part, listener)
  }
}
