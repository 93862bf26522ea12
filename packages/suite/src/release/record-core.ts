import { recordCoreAsReleased } from './inlined-core.ts'

recordCoreAsReleased(process.cwd())
