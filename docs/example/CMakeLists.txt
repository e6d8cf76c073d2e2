cmake_minimum_required(VERSION 3.25)
project(train_and_score CXX)

find_package(sixma 0.1 REQUIRED)
add_executable(train_and_score train_and_score.cpp)
target_link_libraries(train_and_score PRIVATE sixma::sixma)
