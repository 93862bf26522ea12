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
the date picker is showing the previous month
Clicking delete removes the wrong row
our lambda is hitting the 15 minute limit
Getting ECONNREFUSED when the worker starts
cargo build gives me a borrow checker error
Kubernetes pod is in CrashLoopBackOff
I think there's an issue with how we compute tax
Could you look into the failing nightly job?
prod is down
Fix typos
The tests pass locally but fail in CI
something's wrong with the websocket reconnect
Please have a look at why uploads stall at 99%
Unhandled promise rejection in the mailer
Text overflows its container on small screens
this loop never terminates
Memory usage keeps climbing
Why am I getting undefined here?
Update lodash to fix the CVE
The function returns None instead of a list
Remove the deprecated v1 endpoints
Convert these class components to hooks
Tidy up the logging
The page takes 12 seconds to load
I broke the build, help
Stop the form from submitting twice
The migration script corrupted some rows
Deadlock between the two workers under load
Null pointer exception in OrderService
Login redirects in a loop
I added a column and now the ORM errors out
Our Docker image is 3 GB, slim it down
The tests I wrote for the create endpoint are failing
Dark mode toggle resets on refresh
Make the linter happy
Something in the last commit made startup slower
It says "module not found" when I start it
Can you take care of the deprecation warnings?
audio and video are out of sync
Wrong currency symbol on the receipt
SSL handshake error talking to the payment provider
The scheduler skips jobs at midnight
The list re-renders on every keystroke, which makes typing lag
git push is rejected by the pre-commit hook
Handle the crash when the config file is absent
The setup script errors on macOS
Trying to run the migrations but I get a syntax error
Support tickets say the export is empty
Generate report throws a 500
Write permissions are denied for the admin role
My React component renders twice and I don't know why
pls fix the navbar
We're seeing duplicate charges for some customers
After upgrading to Node 22 the tests don't run
Can you debug this for me? It prints garbage.
Heads up: the staging deploy is stuck
There are 14 type errors after the merge, clean them up
Figure out what is eating disk space on the build server
The retry logic doesn't back off
Cannot find module 'express'
When I resize the window the chart disappears
Our webhook handler occasionally drops events
This test is flaky
Sort order is backwards
Why is my container restarting?
I get "invalid token" right after logging in
The tooltip should be above the button but it's below
Ugh, the lockfile is messed up again
Please correct the spelling mistakes in the docs
Simplify this function
Drop support for Python 3.8
Move the helpers into their own file
Resolve the TypeScript errors
I don't need a new feature, I need the old one to work
The output doesn't match the snapshot
Nothing shows up when I open the dashboard
No sound on Android
404 on every route except the home page
Fixing the date bug is the priority today
Looks like the rate limiter blocks everyone
Bug: avatar upload fails for PNGs
Password reset link expired immediately
Help! I can't push to main
The app is unusable on slow connections
It crashed.
Optimise the image loading
Review the last commit and fix whatever is wrong
Here is the log, what went wrong?
The add function gives 3 for 1+1
Could you repair the broken links in the docs?
Bring the dependencies up to date
Our build time doubled this week
Users can see each other's orders
Make it stop logging passwords
The website is not responding
Why won't this compile?
My loss is NaN after 3 epochs
Stack trace below, any idea?
Something's leaking file descriptors
terraform apply wants to destroy the database every time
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
页面一刷新登录状态就没了
帮我查一下为什么订单会重复
这个正则匹配不到中文
docker 容器一启动就退出
打包后图片路径不对
表单校验没起作用
线上 CPU 占用 100%
把重复的代码抽成公共方法
接口响应要十几秒
这个函数返回值有问题，帮我改改
安装依赖的时候提示版本冲突
切换语言后菜单还是英文
排序结果是反的
帮忙处理一下这个异常
下拉框被弹窗挡住了
iOS 上键盘弹起后布局乱了
测试用例挂了三个
帮我看下这个错误
代码太乱了，整理一下
写入数据库的时候主键冲突
新建的文件保存不了
为啥我的循环只执行了一次
把 Python 2 的代码升级到 3
导出的 Excel 打不开
支付回调收不到
生成报告功能坏了
解决跨域问题
修改密码接口报 403
我写了个爬虫但是跑不通
程序卡在第二步不动了
帮我修个 bug
运行的时候提示找不到模块
这个页面在 Safari 上显示不正常
改了配置以后服务起不来
麻烦看看这段代码哪里有问题
评论发不出去
视频播放到一半就停了
把日志里的警告消掉
用户反馈说收不到验证码
这个查询结果少了一条
请把过时的 API 替换掉
git 合并之后代码编译报错
小程序真机上一片空白
为什么我的 useEffect 会无限循环
倒计时不准
首页加载特别慢，优化下
密码明明是对的却登录不了
pip install 装不上
类型检查有十几个错误，处理一下
把这几个函数的命名改规范
缓存好像没清掉
这个 bug 又出现了
新加的字段没存进数据库
训练的时候显存爆了
别重写，改好就行
滚动条没了
前端调接口跨域了
帮我把这个类拆成两个
构建产物里少了 css 文件
日期格式显示得不对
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
I'd love a little widget that shows the weather
Please create an admin page for managing coupons
We want to add SSO
Write me a Makefile
make snake in pygame
Can you whip up a Flask app with login?
Need a regex that matches ISO dates
I want users to be able to share a list by link
Add logging so we can debug failures later
Implement exponential backoff when the API returns 429
Create an error boundary component
Build an issue tracker
Put a search bar in the header
Let's start a new Django project
Develop a plugin that highlights TODO comments
Time for a new feature: recurring events
Give the API a health check endpoint
Introduce a caching layer in front of the database
Add tests for the bug tracker module
Write a migration that adds a deleted_at column
A simple pomodoro timer with sound
I have a CSV of sales data. Plot revenue by month.
Our users keep asking for dark mode, can we get that in?
Could we add a button to copy the link?
Build it from scratch in Svelte
The app should send a reminder the day before
Generate fake data for the demo
I'm looking for a tool that merges PDFs, can you write one?
Clone the Hacker News front page in React
create hello.py that prints hello
Make it possible to undo a delete
Set up Prettier and ESLint
Add i18n
My boss wants a weekly sales report by email
Write a blog post about our release
Bootstrap a monorepo with pnpm
Read the spec in docs/ and implement it
Finish implementing the checkout flow
I need a login page
Cover the parser with tests
Hey! Could you build a small Express server with two routes?
Implement binary search in Rust
I need something that converts markdown to PDF
Add the ability to archive projects
Create a landing page. It should have a hero, pricing and an FAQ. The form must not submit when empty.
Write a test that reproduces the login flow
We should add rate limiting
Make a 2048 game
I'd like an RSS feed for the blog
Please set up a Postgres container with docker compose
new endpoint: GET /users/:id/orders
Build a tool that detects flaky tests
Add support for webp
Can we have a print view?
Write the missing docs for the SDK
For my class project, build a weather app
Write a bash one-liner to delete old logs
I want to track my workouts in a little web app
Put in a confirmation dialog before deleting
Generate TypeScript types from this schema
Create a GitHub Action that fails when coverage drops
Prototype a voice memo feature
Make a new branch of the game with power-ups
Implement undo/redo
How about a leaderboard?
The CLI has no way to list profiles. Add a list command.
Go ahead and create the database models
Build me something fun with canvas
Add validation to the signup form
Draft a privacy policy page
Expose the metrics on a Prometheus endpoint
Set me up with a Vite + React starter
Program an Arduino to blink in Morse code
Export the results as a spreadsheet too
Hi, I am trying to create a Telegram bot that posts the news
Now add a footer
Write a wrapper around fetch that retries on errors
Make the sidebar collapsible
I'm thinking of adding comments to posts. Can you do it?
Create a script to clean up stale branches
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
帮我生成一个 README
写一个函数判断回文
做个登录页
给文章加上点赞功能
我想做一个记单词的 app
请实现用户注册和登录
新建一个 Spring Boot 项目
加一个夜间模式
帮我搭个博客
能帮我写个脚本统计代码行数吗
订单模块需要增加退款功能
整一个抽奖转盘
写一篇部署文档
给我一个快速排序的实现
让用户可以上传头像
做一下国际化
实现断点续传
写个中间件，请求出错时自动重试
我们要上一个积分系统
帮我写个程序检测内存泄漏
仿一个微信聊天界面
出一版首页原型
为 utils 编写测试用例
开发一个 bug 管理系统
添加一个删除按钮
帮我写一个 Todo 应用
用 React 实现一个拖拽排序组件
我要做一个在线聊天室
给这个接口加缓存
请创建一个 Python 虚拟环境并写好 requirements
写一段 SQL 统计每月销量
增加一个忘记密码的功能
做个 2048
帮忙开发个浏览器插件
生成一些测试数据
想给网站加个留言板
搞一个自动签到的脚本
需要一个导入 CSV 的功能
新写一个日志模块
实现一个支持超时的任务队列
帮我把用户管理页面做出来
写一个清理临时文件的脚本
设计并实现一个短链接服务
加上单元测试
建一张用户表
帮我写个 404 页面
可以加一个导出按钮吗
写一个升级脚本
请添加错误提示
做一个网页，输入城市就显示天气，查不到就提示错误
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
what is a closure
Give me an overview of the codebase
I'm new here, where should I start?
Is Redis a good fit for this?
How is authentication implemented?
ok
Show me the biggest files
What do you think of this design?
I don't understand this function
Commit my changes
Can you explain what a race condition is?
Search the web for the latest Node version
Do a security review
Count the lines of code
This is a monorepo with three packages
Let's talk about the roadmap
Are there any tests?
What would you improve here?
test
Describe how errors are logged
I'm not sure what to do next
Which files create database connections?
What's in this folder?
good morning
Explain this regex
How should I structure a large Flask app?
Can you review src/auth.ts?
What are the trade-offs of microservices?
Tell me what this project needs
I have a few questions about the codebase
Where do we handle errors?
Help
Look around and get familiar with the code
Is it safe to run this script?
Compare these two approaches
The project uses pnpm and turbo
Let me know when you're ready
What does the fix in the last commit do?
Grep for TODO comments
Estimate how long this would take
Teach me Rust lifetimes
My name is Sam
Push to origin
Deploy to staging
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
在吗
这个仓库用了哪些技术
帮我分析一下项目结构
讲讲闭包是什么
这样写好不好
我不太懂这段逻辑
谢谢
提交一下代码
评估一下这个方案
哪个文件负责生成订单号
列出所有的接口
什么是内存泄漏
这个项目支持 Windows 吗
这段代码是什么意思
帮我熟悉一下这个项目
你是谁
有什么建议吗
现在几点了
这个函数在哪里被调用
读一下 README
React 和 Vue 哪个好
项目里有多少个文件
先别动代码
帮我翻译这段话
说说你的想法
构建工具用的是哪个
看下最近改了什么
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
