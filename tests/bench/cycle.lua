-- For wrk: asks in turn for each target listed in the file that is its argument.
local requests = {}
local turn = 0

function init(arguments)
    for target in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("GET", target)
    end
end

function request()
    turn = turn % #requests + 1
    return requests[turn]
end

function done(_, latency)
    print("p99 " .. latency:percentile(99))
end
