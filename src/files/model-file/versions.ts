// Lists the versions of the model file, and the upgrades from each to the newest.
import type { z } from 'zod'
import * as version1 from './version-1'
import * as version2 from './version-2'
import * as version3 from './version-3'

export const MODEL_FILE_VERSION = 3

/** Only this version is written. */
export const newest = version3

/** A file holds a document. The library also stores summaries and settings, in the same versions. */
type StoredPart = 'document' | 'summary' | 'settings'

export type StoredForm<Part extends StoredPart> = z.output<(typeof newest)[Part]>

/** For each version, the schemas that validate its stored data and upgrade it to the newest form. */
export const readers: Partial<Record<number, { [Part in StoredPart]: z.ZodType<StoredForm<Part>> }>> = {
  1: {
    document: version1.document.transform(version2.upgradeDocument).transform(version3.upgradeDocument),
    summary: version1.summary.transform(version2.upgradeSummary).transform(version3.upgradeSummary),
    settings: version1.settings.transform(version2.upgradeSettings).transform(version3.upgradeSettings)
  },
  2: {
    document: version2.document.transform(version3.upgradeDocument),
    summary: version2.summary.transform(version3.upgradeSummary),
    settings: version2.settings.transform(version3.upgradeSettings)
  },
  3: version3
}
