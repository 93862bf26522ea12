import type { Labelled } from './score.ts'

// Model-written and model-labelled. The classifier is tuned on these, and never on held-out.ts.

const lines = (text: string) => text.trim().split('\n')

export const ordinary: Labelled = {
  spec: lines(`
The build fails on CI with exit code 2
Fix the off-by-one in the pagination helper
login is broken since yesterday's deploy
can you figure out why the cron job runs twice?
Why does the parser return an empty list for valid input?
Our checkout page shows a blank screen in Safari
npm install hangs forever on my machine
I'm getting a 502 from nginx after the upgrade
Make the failing tests pass
get the docker image building again
Refactor the payment module so it is easier to test
Upgrade React from 17 to 19
Rename getUser to fetchUser everywhere
There's a memory leak in the websocket handler
Users report that password reset emails never arrive
The dropdown closes as soon as I click it
Something is off with the date formatting, it shows tomorrow's date
tests are red on main
Help, my migration wiped the index and now queries take 30 seconds
Remove the unused imports across src/
Clean up the dead code in utils
The create button does nothing
Add to cart doesn't update the badge
Build is failing after I merged the feature branch
Don't add anything new, just fix the crash
Do not write new tests. Find out why the existing ones time out.
Write a fix for the race in the scheduler
Add a null check, the profile page crashes for new users
TypeError: Cannot read properties of undefined (reading 'map')
segfault in the image decoder
The API returns 500 when the body is empty
CPU sits at 100% whenever the watcher starts
This query is really slow, can you speed it up?
eslint complains about 40 things, sort them out
bump all dependencies to their latest minor
Migrate the test suite from jest to vitest
The totals in the invoice PDF don't add up
sorting by date puts December before February, that's not right
My regex matches too much
It worked last week but now the deploy script exits early
Investigate the flaky e2e test
what's wrong with this function?
How do I fix this CORS error?
Please resolve the merge conflicts
The modal won't close on Escape
images aren't loading on the product page
I can't log in with Google anymore
The counter goes negative sometimes
Expected 3 rows but got 2
The sidebar overlaps the content on mobile
typo in the README heading
Port 3000 is already in use and the server refuses to start
Something broke the search
The generated file has the wrong encoding
Replace moment with date-fns
Split this 2000-line file into smaller modules
Change the timeout from 5 to 30 seconds
Update the README, the install steps are outdated
pytest can't find my fixtures
After logging out the session cookie is still there
Track down where the duplicate events come from
The app eats all my memory after an hour
Debug the create_user endpoint
hey, the footer looks weird in dark mode
The new feature I added yesterday crashes the app
Emails are being sent twice
Address the review comments on my PR
Reduce the bundle size
ModuleNotFoundError when I run main.py
We have a regression in the CSV export
The script should print 10 but it prints 9
mypy is unhappy with models.py
Search results are in the wrong order
Requests to /api/orders randomly time out
I keep getting permission denied on the socket
Find the bug in this binary search
The progress bar never reaches 100%
There is a security hole in the upload handler, patch it
Form validation lets empty names through
The cache isn't invalidated after a write
Make the importer faster
CI is complaining about formatting
修复这个报错
这个脚本工具跑不起来了
登录页面白屏了
帮我看看为什么测试一直失败
点击提交按钮没反应
接口返回 500，帮忙排查一下
把这个模块重构一下
升级一下依赖到最新版本
这段代码有 bug
程序运行一会儿就崩溃
创建订单的时候报错
生成的 PDF 中文全是乱码
不要加新功能，只修这个问题
构建失败了，看下日志
内存一直涨，好像有泄漏
为什么这个函数总是返回空？
列表分页的数据不对
样式在手机上错位了
优化一下这个 SQL，太慢了
删掉没用的代码
把所有的 var 改成 const
数据库连不上
npm run dev 启动不了
昨天还好好的，今天就打不开了
单元测试过不了
图片加载不出来
这里的金额算错了
帮我解决一下合并冲突
页面滚动的时候很卡
新增用户后列表不刷新
这个报错是怎么回事
定时任务没有执行
把项目从 webpack 迁移到 vite
消息会重复发送两次
编译不通过
改一下这个 bug
上传大文件会超时
CI 红了
搜索结果跟预期不符
时间显示少了八个小时
服务老是自己重启
添加按钮点了没效果
帮我 fix 一下这个 test
修一下 lint 警告
请求一直 404
这个函数太长了，拆一下
`),
  react: lines(`
Add a prefix option to the logger
Write a snake game
Create a REST API for a todo list in FastAPI
build me a landing page for a coffee shop
I need a script that renames photos by their EXIF date
Implement OAuth login with GitHub
Make a CLI that converts CSV to JSON
Can you add dark mode?
Write a tool to find and fix broken links
Add error handling to the upload route
Create a bug report template
Build a crash reporter for our Android app
Add retries for failed webhook deliveries
Write unit tests for the cart reducer
Generate a Dockerfile for this project
set up GitHub Actions to run the tests
Scaffold a Next.js app with Tailwind
I want a Chrome extension that blocks Twitter after 6pm
We need an endpoint for exporting invoices
It would be nice to have keyboard shortcuts
Let users upload an avatar
Support YAML config files too
Let's build a URL shortener
Design a schema for a library system
I'd like to add pagination to the users list
Don't fix the old importer, write a new one
Nothing is broken, I just want a new settings page
Implement a debugger panel
Add a --fix flag to the linter
Make the table sortable
a python script to scrape Hacker News
Tetris in a single HTML file please
Give me a bash script that backs up my home folder
Hook up Stripe for subscriptions
Extend the parser to handle comments
Could you put together a dashboard showing error rates?
write a function that throws if the input is not a number
New feature: export to Markdown
Users should be able to reset their password
Our app has no search. Add one.
Create src/fix/errors.ts with a base error class
Turn this spreadsheet into a web app
Draw a pelican on a bicycle as SVG
I'm building a recipe app and need a login screen
Start a new Rust project for a key-value store
Add a 404 page
Update the API to support batch requests
Code a minesweeper clone
Integrate Sentry for crash reporting
In Go, write a rate limiter
Help me write a Discord bot
Write docs for the public API
The dashboard needs a date filter
Make me a portfolio site
Automate the weekly report
Show a toast when saving succeeds
Send an email when a job fails
Build a game where you fix broken pipes, and fix any errors you hit
Implement the TODO in scheduler.py
Is it possible to add a CSV export?
I want to make a multiplayer chess site
Come up with a prototype for the onboarding flow
写一个贪吃蛇游戏
帮我做个个人博客
给用户列表加个搜索框
新增一个导出 Excel 的接口
实现一个 LRU 缓存
用 Python 写个爬虫抓豆瓣电影
搭建一个 Vue3 后台管理系统
开发一个记账小程序
添加失败重试机制
写一个自动修复格式问题的脚本
做一个错误日志分析工具
我想要一个番茄钟
给这个项目补充单元测试
生成一份接口文档
支持一下暗黑模式
不用修旧的了，直接写个新的
接入微信支付
设计一个订单表结构
能不能加个批量删除功能
来个俄罗斯方块
希望可以按日期筛选
封装一个通用的请求 hook
帮我画一个销售额的折线图
增加异常处理
从零搭一个聊天室
给 CLI 加上 --verbose 参数
写个 Dockerfile
我需要一个能批量改名的工具
创建一个 React 组件，显示报错信息
弄个定时备份数据库的脚本
配置一套 CI 流水线
把这个脚本做成网页版
用 three.js 做太阳系动画
帮我写单元测试
实现登录失败三次后锁定账号
`),
  weak: lines(`
hi
thanks!
What does this repo do?
Explain how the error handling works
Summarize the last five commits
Review my PR
Where is the config loaded?
What's the difference between a mutex and a semaphore?
take a look at src/fix/create.ts
Which database should I use?
run the tests
continue
Tell me about the build system
How does the crash reporter work?
What happens when a request fails?
List all the API endpoints
Is this code any good?
prefix and suffix
Read the README
Can you help me?
Walk me through the add command
any thoughts on the architecture?
How many tests do we have?
I need an explanation of the auth flow
Translate this paragraph into French
Don't change anything yet
build
Check the git status
Why did we choose Postgres?
the address book fixture
Is there a debug mode?
Who wrote the create handler?
Does this project support Windows?
Write-ahead logging, pros and cons?
Look over the diff for anything odd
I have a question about the update script
你好
这个项目是干什么的
解释一下这段代码
看看这个仓库
这个功能是怎么实现的？
帮我 review 一下代码
继续
总结一下最近的提交
异常处理的逻辑在哪里
Redis 和 Memcached 有什么区别
先不要修改任何文件
开发环境用的什么数据库
跑一下测试
你能做什么
这个设计你觉得怎么样
介绍一下构建流程
我有个问题想问你
帮我看看这个文件
为什么要用单例模式
今天天气不错
`),
}

export const pasted: Labelled = {
  spec: [
    'Export creates an empty file\n\n### Steps to reproduce\n1. Create a project\n2. Add two rows\n3. Export\n\n### Expected\nA file with two rows',
    '[Bug]: new tab opens behind the window\n\n- [x] I searched the feature requests\n\n**What happened?**\nIt opens behind. It would be nice to see it.',
    'Importer on 3.2\n\n```\nTraceback (most recent call last):\n  File "run.py", line 4, in <module>\n    create()\nKeyError: 1\n```',
    "thread 'main' panicked at src/add.rs:10:5:\nindex out of bounds",
    'Tooltip position\n\n<!-- Add a screenshot. Describe the solution you would like. -->\nSince 2.1 the tooltip is cut off near the edge.',
    '【Bug】新建文件夹\n\n### 复现步骤\n1. 新建一个文件夹\n2. 添加文件\n\n### 实际结果\n文件夹不见了',
  ],
  react: [
    "Colour themes\n\n**Is your feature request related to a problem? Please describe.**\nWhite is hard to read at night.\n\n**Describe the solution you'd like**\nA dark theme.",
    'feat(cli): JSON output\n\nParsing the table is fragile and breaks our scripts. A `--json` flag would be useful.',
    'Allow a custom retry policy\n\n- [x] This is not a bug report\n\nToday a request fails after three tries. I would like to set the number.\n\n```js\nfix({ retry: 5 }) // throws\n```',
    'Webhook signatures\n\n## Motivation\nReceivers cannot tell who sent a call.\n\n## Proposed solution\nSign the body.',
    '[功能建议] 批量导入\n\n### 使用场景\n一条条录入太慢了\n\n### 期望的解决方案\n支持上传表格',
  ],
}
