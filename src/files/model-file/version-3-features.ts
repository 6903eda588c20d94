// The prepared features of version 3 of the model file.
import * as version2 from './version-2-features'

export const preparation = version2.preparation
