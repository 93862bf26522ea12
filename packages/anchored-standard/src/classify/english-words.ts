import { anyOf } from './cue.ts'

/** What may stand between the start of a clause and its verb. */
export const LEAD_IN: string = anyOf`
  please | pls | plz | kindly | just | now | also | first | next | finally | quickly | simply | maybe | and | then | so | but
  hi | hey | hello | ok(?:ay)? | go(?: ahead)? | let'?s | let us | time to | try(?: to)? | consider | somehow | (?:i'm |i am |we're |we are )?(?:trying to|planning to|looking to|hoping to|thinking (?:of|about)) | (?:what|how) about(?= \w+ing )
  i think | perhaps | actually | alright | well | urgent(?:ly)? | feel free to | (?:i'd|i would) appreciate it if you could | how (?:can|do) (?:i|we)(?= (?:fix|debug|resolve) ) | finish | start(?= \w+ing )
  (?:can|could|would|will) (?:you|u|we|someone|somebody|anyone) | would you mind | are you able to
  (?:(?:i|we|you)(?: really| just| also| still)? )?(?:need|want|have|would like|wish|plan)(?: you)? to
  (?:i|we)'d (?:like|love)(?: you)? to | i wanna | (?:we|you) (?:should|must|could) | (?:i'm|i am|we're|we are) going to
  (?:(?:i|we) )?(?:need |could use )?(?:some |your )?help(?: me| us)?(?: to| with)? | (?:your|the|my) (?:task|job|goal) is to
  (?:using|in|with) \S+(?= (?:write|create|build|implement|make) )
`

export const NEGATION: string = anyOf`
  (?:don't|dont|do not|never|no need to) (?!work|know|understand|see|get|show|have)\w+ | without | instead of | rather than
  (?:i|we) (?:don't|do not) (?:want|need) | (?:i'm|i am) not asking
`

export const REPAIR_VERB: string = anyOf`
  (?:hot|bug)?fix(?:ing)? | debug(?:ging)?(?! (?:mode|log|build|flag)) | repair(?:ing)? | troubleshoot(?:ing)? | diagnos(?:e|ing) | resolv(?:e|ing)
  patch(?= (?:the|this|it|that|our|my|up)\b) | correct(?= (?:the|this|it|that|our|my|an?|all)\b) | mend | unbreak | unblock | deflake | bisect | root[ -]cause | track down | hunt down | sort (?:\w+ )?out | plug
  refactor(?:ing)? | revert | roll back | undo | restore | clean ?up | clean \S+ up | tidy | dedup(?:e|licate) | de-duplicate | untangle
  upgrad(?:e|ing) | downgrade | bump | pin | renam(?:e|ing) | get rid of | silence | harden | (?:slim|trim|cut|pare) (?:\w+ )?down | speed (?:\S+ )?up | optimi[sz](?:e|ing)
  stop (?:\S+ ){1,4}from
`

/** Upkeep that also names many a wish for a feature, so it weighs less. */
export const CHANGE_VERB: string = anyOf`
  update | change | modify | adjust | tweak | improve | simplify | reduce | shrink | cut | lower | increase | remove | delete | drop
  replace | swap | switch | migrate | port | convert | move | extract | split | break up | inline | consolidate | unify | rewrite
  restructure | reorgani[sz]e | rework | moderni[sz]e | reformat | deprecate | eliminate | prune | disable | prevent | avoid | address
  bring(?= (?:\S+ ){1,4}up to date) | modulari[sz]e | rearrange | reorder | shorten | streamline | polish | purge | kill | secure | stabili[sz]e | backport | refresh
  maintain | rebase | decouple | standardi[sz]e | tighten | strip
`

export const BUILD_VERB: string = anyOf`
  add(?:ing)? | creat(?:e|ing)(?= an? ) | create | build(?! (?:issue|problem|with|on)\b) | (?:build|writ|mak)ing(?= an? ) | write | implement(?:ing)? | develop | generate
  scaffold | bootstrap | set ?up | setting up | set (?:me|us) up | put in(?= an? ) | (?:build|cod|design|develop)ing(?= an? ) | (?:export|import)(?= (?:\S+ ){1,4}(?:as|to) ) | spin up | stand up | whip up | put together | throw together | knock (?:up|out) | hack together
  design | draft | prototype | mock up | code(?= (?:an?|me|up) ) | program(?= an? ) | script(?= an? ) | draw | plot | compose | craft | produce | construct
  introduce | integrate | wire up | hook up | extend | expose | provide(?= (?:an?|\w+ (?:for|to))\b) | offer | support | allow | enable | let(?= (?:the )?(?:users?|people|admins?|customers?)\b)
  init(?:iali[sz]e)? | start(?= an? ) | define(?= an? ) | automate | dockeri[sz]e | containeri[sz]e | recreate | ship(?= an? )
  come up with | turn(?= (?:\S+ ){1,4}into an? ) | (?:show|display|send|include|put|insert|render|publish|configure|train|prepare|animate|simulate|model)(?= an? )
  clone(?= (?:\S+ ){1,6}(?:in|using|with) ) | cover(?= (?:\S+ ){1,4}with (?:\w+ )?tests) | give(?= (?:the|our|my|each|every|users) (?:\S+ ){0,2}an? )
  scrape | visuali[sz]e | paginate | notify | warn | (?:i'm|i am|we're|we are) (?:build|mak|writ|creat)ing(?= an? )
  give (?:me|us)(?= an? (?:\S+ ){0,3}(?:script|function|page|component|app|tool|class|program|query|regex|template|cli|\w+file)\b)
`

export const INSPECT_VERB: string = anyOf`
  find(?: out)? | figure out | work out | investigate | look (?:into|at) | take a look at | dig into | check | see | solve | locate
  identify | trace | reproduce | analy[sz]e | handle | deal with | take care of | have a look at | look
`

export const FAULT: string = anyOf`
  (?<!for |any |for any )(?:bugs?|crash(?:es)?|leaks?|regressions?|failures?|deadlocks?|race condition|exceptions?(?! handl)|flak\w+|slowdown|warnings|vulnerabilit\w+)
  (?:the|this|that|these) (?:\S+ )?(?:errors?(?! (?:handl|page|code|class))|issue|problem|cause) | failing | what(?:'s| is) (?:wrong|causing|eating|hogging|slowing|breaking|blocking)
`

export const REPAIR_OBJECT: string = anyOf`
  (?:(?:an?|the|this) )?(?:(?:quick|small|proper) )?(?:(?:hot|bug ?)?fix|patch(?= for|$)|workaround)
  (?:(?:an?|the) )?(?:(?:null|nil|none|bounds) (?:check|guard)s?|missing (?:await|import|semicolon|return|null|dependency))
`

export const NEW_OBJECT: string = anyOf`(?:me |us )?(?:an?|another|some|new|two|three)`

export const NEW_ABILITY: string = anyOf`
  to (?:also )?(?:support|add|allow|include|accept|offer) | (?:configur|customi[sz]|sort|search|filter|dragg|resiz|edit|click)able
  collapsible | optional | possible | (?:users?|people) can | from scratch
`

export const SOUND_STATE: string = anyOf`
  pass(?:ing)? | green | happy | work(?:ing)? | compil(?:e|ing) | build(?:ing)? | again | faster | stop | go away | less \w+
  (?:more )?(?:readable|efficient|stable|reliable|maintainable) | thread-safe
`

export const QUESTION: string = anyOf`
  explain | describe | summari[sz]e | tell me | walk me through | show me | teach me | understand | compare | list
  (?:what|how|where|who|which)(?:'s)?(?= (?!happened|i\b|we\b|makes|means|causes)) | what's | why | should (?:i|we)
`

export const ABOUT_FAULT: string = anyOf`
  wrong | (?:fix|debug|solve|resolve) (?:this|it|the|my|an?) | caus(?:es|ing) | broke | (?:this|the following) (?:error|crash|exception|stack trace)
  the (?:bug|leak|crash)(?= in| come|$) | why (?:\S+ ){0,6}(?:not|\w+n't|so slow|slow|null|undefined|empty|fail|crash|hang|throw|break|freeze)
`

export const WISH: string = anyOf`
  (?:would|'d|could|might|will) be (?:\w+ ){0,2}(?:nice|great|good|cool|useful|helpful|awesome|handy|convenient|beneficial|better|neat|amazing|ideal)
  it'd be \w+ | nice to have | feature request | ^(?:an? )?new feature | ^request (?:for|to) | i wish | (?:i|we) (?:propose|suggest) | any plans? (?:to|for|on)
  (?:i|we)(?:'d| would)(?: really| also)? (?:like|love)(?! (?:to (?:know|understand|ask|report|learn)|you|your|an? (?:explan|overview|summary|review|second)))
  (?:i|we)(?: really| just)? (?:need|want)(?= (?:an?|some|something (?:that|to|which)|to be able to|to have|to use|the ability)\b)(?! \w+ (?:help|hand|advice|explan|overview|summary|review|second|break|opinion))
  (?:is|would) it (?:be )?possible to | (?:is there|there should be|there is no|there's no) (?:an? |any |currently )?(?:\w+ )?(?:way|option)
  (?:the |an? )?(?:ability|possibility) to | ^(?:an? )?(?:option|way|setting) to | ^(?:\S+ ){0,2}support for | ^(?:\S+ ){1,3}support$ | ^need an?(?! hand)
  (?:should|need to|must|wants? (?:\w+ )?to) be able to | (?:for|here's|have) a (?:new )?feature | (?:can|could) (?:we|i) (?:have|get) an? | as an? \w+ i want
  should (?:also )?(?:support|allow|offer|provide|expose) | from scratch | (?:what|how) about an?
  (?:this|that|it) would (?:allow|let|make|help|enable) | ^(?:an?|new) (?:\S+ ){0,3}(?:script|tool|app|page|game|function|component|bot|endpoint) (?:that|to|for|which)
`

const WORKS = anyOf`
  work | load | start | open | close | run | build | compile | render | show | display | appear | respond | update | save | connect | fire
  trigger | install | pass | boot | launch | match | return | apply | refresh | scroll | find | read | resolve | import | parse | log ?in
  send | stop | exit | finish | do anything | respect | recogni[sz]e | detect | get called | submit | sync | play | print | converge | line up
`

export const SYMPTOM: string = anyOf`
  (?<!(?:if|when|whether|case) (?:\S+ ){1,3})(?:fails|crashes|hangs|freezes|breaks|throws|raises|panics|segfaults|leaks|deadlocks|flickers|overflows|overlaps|times out|dies|errors out|blows up|disappears|ignores|stalls)
  (?<!\b(?:for|of|the|an?|on|all|any) )(?:failed|failing|crashed|crashing|broken|hanging|freezing|leaking|throwing|timing out|timed out)
  broke | froze | regressed | vanished | disappeared | stopped \w+ing | no longer | any ?more | used to work | went (?:wrong|red|down|missing)
  (?:tests?|builds?|they|requests|jobs|checks|\w+s|\w+ly) (?:\w+ )?(?:fail|crash|hang|time out|overlap|disappear)
  (?:doesn'?t|does not|don'?t|do not|didn'?t|did not|won'?t|will not|can'?t|cannot|can not|couldn't|could not|never|not|isn'?t|aren'?t|refuses? to) (?:\w+ly |even |seem to |be |being )?${WORKS}(?:s|e?d|ing|n)?
  unable to | (?:does|shows|returns|prints) nothing | nothing (?:\w+s|is \w+ed|gets \w+) | keeps? (?!the|it|ask|request|every|any|some|thing)\w+ing | (?:is|are|gets?|got|was|were|looks?|seems?|comes? (?:out|back)|goes|stays?|keeps?) (?:\w+ly |still |all |so |too |very |way |being |getting )*(?:wrong|off|slow|slower|stuck|flaky|red|blank|empty|missing|down|ignored|lost|corrupt\w*|garbled|misaligned|duplicated|truncated|cut off|undefined|null|nan|buggy|laggy|backwards|upside down|unusable|unreadable|weird|odd|funny|strange|messed up|squashed|blurry|invisible|inverted|reversed|stale|busted|dead|gone|sluggish|unresponsive|outdated|out of date|deprecated|dropped)
  incorrect(?:ly)? | wrong(?:ly)? | unexpected(?:ly)? | not (?:\w+ ){0,2}(?:correctly|properly|as expected) | off by one | takes forever
  (?:get|gets|getting|got|see|seeing|gives?|giving|shows?|returns?|returning|hit|hitting|causes?|reports?|with|there's|there is|have|has|having|found) (?:\S+ ){0,4}(?:\w*errors?|\w*exception|bug|crash|[45]\d\d|nan|undefined|warnings?|typo|timeouts?|blank \w+|white screen|problem|vulnerabilit\w+)s?(?! (?:handl|page|track|report|bound))
  memory leak | race condition | infinite loop | segfault | out of memory | stack overflow | exit(?:s|ed)? (?:with )?code | not (?:found|defined|a function) | permission denied | connection refused
  ^(?:\S+ ){0,3}(?:\w*error|\w*exception|crash|failure|bug|regression|typo|deadlock) (?:when|while|on|in|after|during|with|at)
  (?:returns?|shows?|prints?) (?:\S+ ){1,3}instead of | (?:need|want) (?:\S+ ){1,3}(?:to work|fixed|working) | (?:needs?|need to be|should be) (?:fix\w*|refactor\w*|clean\w*) | twice | complain(?:s|ing)? | (?:not|doesn't look) right
  expected (?:\S+ ){1,4}got | worked (?:\w+ )?(?:yesterday|before|last|until)
`

/** How people describe behaviour that they did not expect, when they use no word for a fault. */
export const ODDITY: string = anyOf`
  (?<!\b(?:i|we|you|i'm) (?:\w+ )?)(?:(?:does|do|did|is|are|was|were|has|have|wo|ca|should)n'?t|(?:does|do|did|is|are|was|were|will|can) ?not|never)
  (?:is|are|it's|\w+s) (?:still|always|only) | still \w+s | sometimes | randomly | intermittent(?:ly)? | occasionally | suddenly | silently
  too (?:much|many|long|early|late|big|small|often|high|low) | as soon as | whenever | every time | even (?:though|when|after|if) | for no reason
  supposed to | should (?:be|\w+ \d+) | ^expected | ^now (?:it|the|\w+s) | ^it \w+s | instead(?! of \w+ing) | since (?:the|i|we|yesterday|last|upgrading|updating)
  after (?:the |an? |i |we )?(?:upgrad|updat|deploy|merg|migrat|switch|restart)\w* | forever | all (?:my|the) (?:memory|ram|cpu|disk) | 100%
  invalid | inconsistent | missing | mismatch | duplicates? | stale | slow | flaky | weird | strange | glitch\w* | bugs? | crash | failures? | \w*errors? | \w*exceptions?
  fail | issues? (?:with|in|where) | problems? | trouble | unhandled | uncaught | deadlock\w* | corrupt\w* | reject\w+ | denied | refus\w+ | out of (?:sync|order|range|bounds)
  lag\w* | slower | stall | leak | spik\w+ | warnings | conflicts? | vulnerab\w+ | e(?:conn|noent|acces|addr|perm|pipe)\w* | oom\w* | \w*backoff | unhappy | [45]0\ds?
  ^(?:i|we) (?:get|got|can't|cannot|see)(?! (?:it|that|decide|remember|tell|understand)\b) | ^no \w+ (?:on|in|after|when) | ^(?:looks|seems) like | stack ?trace | traceback | immediately | each other's | anyone can
  ^(?:i'm |i am |we're )?getting | takes? (?:\w+ )?\d+ ?(?:s|ms|seconds|minutes) | in a loop
`

export const LACK: string = anyOf`
  (?:doesn't|does not|don't|do not) (?:\w+ )?(?:support|offer|provide|have an?) | (?:no|any) (?:\w+ )?(?:way|option) to | not (?:yet |currently )?(?:possible|supported)
  lacks? | (?:has|have) no | ^currently | only supports? | (?:we|you) could | should (?:have|add|include|\w+ an?) | ^new | ^an? (?!question|quick|few|lot|bit|user|customer|colleague)(?!.*(?:error|bug|crash|issue|problem))\w+
  (?:in|as|with|into) an? (?:\S+ ){0,2}(?:app|site|website|page|script|tool|game|dashboard|bot|cli)$ | missing an? (?:\w+ )?(?:feature|option|page)
  needs an? (?!fix|review|look|refactor|clean)\w+ | wants? (?:an?|some) | ask(?:s|ed|ing)? for | looking for an? | (?:in|as) (?:an? )?(?:single|one) \w+ file
`

const STATIVE = anyOf`
  is | was | has | does | this | its | uses | contains | lives | needs | wants | includes | consists | depends | means | supports | works | looks
  follows | belongs | used | called | named | based | located | attached | need | files | \w*(?:ss|us)
`

/** A bare account of what the program does. Nobody opens with one unless it should do otherwise. */
export const BEHAVIOUR: string = anyOf`
  (?:the|my|our|this|that|it|something|some|every|all|…)(?: \S+){0,4}? (?:(?:is|are) \w+ing|(?!${STATIVE} )\w{2,}(?:s|ed)) \S+
  (?!(?:i|we|you|an?) )(?:\S+ ){1,3}(?!${STATIVE} )\w{2,}s (?:the|an?|my|on|in|at|after|when|every|to|with)
  (?:\S+ ){1,3}(?:is|are|gets?) (?:being )?(?!${STATIVE} )\w+ed
`

/** Openings that ask for a look or a routine act, whatever follows. */
export const NEUTRAL: string = anyOf`
  is | are | does | do | can | should | any | review | check | look | read | scan | audit | run | count | search | find | open | show | see | translate
  commit | push | pull | give | take | thanks | thank | analy[sz]e | evaluate | talk | discuss | go | test | plan | think | brainstorm | what | how
`

/** A "why" about what the program does, and not about how it was designed. */
export const FOR_CAUSE: string = String.raw`why(?! (?:\S+ )?(?:we|you|they|people|not|should|would|use)\b)(?!.* (?:used?|uses|chosen?|better|written|designed|needed|exists?|popular|important)\b)`

export const NO_COMPLAINT: string = anyOf`
  ^(?:do|did|have|are) you | (?:not|isn't) (?:a bug|broken) | nothing(?: is|'s) (?:broken|wrong|failing) | no (?:bugs|errors) | (?:doesn't|does not|never) (?:crash|fail)
`
